package ingest

import (
	"cmp"

	"leaderboard/internal/app/project"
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
	at      event.Instant
	key     string
	liked   member.Number
	refusal error
}

// Like shares a commit with whatever else is waiting, and returns how many then
// like the member.
func (s *Service) Like(like Like) (count int, err error) {
	l := &liking{Like: like, at: event.InstantOf(s.now())}
	if err := s.enqueue(&request{like: l}); err != nil || l.refusal != nil {
		return 0, cmp.Or(err, l.refusal)
	}
	v, err := s.projector.View()
	if err == nil {
		v.Look(func() { count = len(v.Likes.In(l.Board, l.key).Of(l.liked)) })
	}
	return count, err
}

// appendEntry adds nothing for a like that is refused or that changes nothing.
func (l *liking) appendEntry(entries []event.Event, v *project.View) []event.Event {
	if l.refusal = l.resolve(v); l.refusal != nil || v.Likes.In(l.Board, l.key).Has(l.liked, v.Members.Find(l.By)) == l.On {
		return entries
	}
	return append(entries, event.Event{Kind: event.Liked, At: l.at, On: l.On, User: l.By, Other: v.Members.ID(l.liked), Board: string(l.Board), Data: l.key})
}

func (l *liking) resolve(v *project.View) error {
	b, err := v.Named(l.Board)
	if err != nil {
		return err
	}
	if !b.Enabled {
		return b.Slug.Disabled()
	}
	period, err := b.Resolve(l.Period, l.at)
	if err != nil {
		return err
	}
	if !period.Current(l.at) {
		return fault.New(fault.Conflict, "period_closed", "period: likes can be changed only while it is open")
	}
	l.key = period.Key
	l.liked, err = v.Referent(l.Ref, l.By)
	return err
}
