package ingest

import (
	"cmp"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// Like is a member liking the one behind Ref in a board's open period, or, unless
// On, taking that back.
type Like struct {
	By     event.MemberID
	Board  board.Slug
	Period string
	Ref    string
	On     bool
}

// liking is a Like that waits for a commit, and what the commit made of it.
type liking struct {
	Like
	now     func() time.Time
	key     string
	liked   member.Number
	refusal error
}

// Like shares a commit with whatever else is waiting, and returns how many then
// like the member.
func (s *Service) Like(like Like) (count int, err error) {
	if _, err := s.projector.View(); err != nil {
		return 0, err
	}
	l := &liking{Like: like, now: s.now}
	if err := s.enqueue(&request{like: l}); err != nil || l.refusal != nil {
		return 0, cmp.Or(err, l.refusal)
	}
	v, err := s.projector.View()
	if err == nil {
		v.Read(func() { count = len(v.Likes.In(l.Board, l.key).Of(l.liked)) })
	}
	return count, err
}

// appendLikes adds an entry for each like of a group that changes something.
func appendLikes(entries []event.Event, v *projection.View, group []*request) []event.Event {
	type pair struct {
		by    event.MemberID
		liked member.Number
	}
	// The view does not show what the group itself has said about a pair.
	touched := map[pair]bool{}
	for _, r := range group {
		l := r.like
		if l == nil {
			continue
		}
		at := event.InstantOf(l.now())
		if l.refusal = l.resolve(v, at); l.refusal != nil {
			continue
		}
		if p := (pair{l.By, l.liked}); touched[p] || v.Likes.In(l.Board, l.key).Has(l.liked, v.Members.Find(l.By)) != l.On {
			touched[p] = true
			entries = append(entries, event.Event{Kind: event.Liked, At: at, On: l.On, User: l.By, Other: v.Members.ID(l.liked), Board: string(l.Board), Data: l.key})
		}
	}
	return entries
}

func (l *liking) resolve(v *projection.View, at event.Instant) error {
	b, err := v.Named(l.Board)
	if err != nil {
		return err
	}
	if !b.Enabled {
		return b.Slug.Disabled()
	}
	period, err := b.Resolve(l.Period, at)
	if err != nil {
		return err
	}
	if !period.Current(at) {
		return fault.New(fault.Conflict, "period_closed", "period: likes can be changed only while it is open")
	}
	l.key = period.Key
	l.liked, err = v.Referent(l.Ref, l.By)
	return err
}
