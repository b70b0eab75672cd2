package query

import (
	"context"
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Event returns a logged event and whether it still counts.
func (s *Service) Event(ctx context.Context, id string) (e *event.Event, live bool, err error) {
	missing := fault.New(fault.NotFound, "event_not_found", "id: names no stored event")
	if event.CheckName(id, 128) != nil {
		return nil, false, missing
	}
	known, err := s.tables.Log.Known(ctx, nil, []string{id})
	if err != nil {
		return nil, false, err
	}
	found := known[id]
	if !found.Logged {
		return nil, false, missing
	}
	return found.Event, found.CancelledBy == nil || !found.Event.Retractable(), nil
}

// Member is what is known of one member.
type Member struct {
	ID, Referrer    event.MemberID
	ReferralEventID string
	// Card is nil for a member with no profile.
	Card           *event.Card
	ProfiledAt     time.Time
	Hidden, Erased bool
}

// Member looks a member up.
func (s *Service) Member(id event.MemberID) (found Member, err error) {
	v, err := s.projector.View()
	if err != nil {
		return Member{}, err
	}
	v.Read(func() {
		m := v.Members.Find(id)
		if m == 0 {
			err = fault.New(fault.NotFound, "member_not_found", "userId: no event names this member")
			return
		}
		found = Member{
			ID: id, Referrer: v.Members.ID(v.Tree.Referrer(m)), ReferralEventID: v.Tree.Statement(m),
			Hidden: v.Hidden.Get(m), Erased: v.Erased.Get(m),
		}
		if at, stated := v.Profiles.StatedAt(m); stated {
			found.Card, found.ProfiledAt = new(v.Profiles.Card(m)), at.Time()
		}
	})
	return found, err
}
