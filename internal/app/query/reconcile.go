package query

import (
	"context"
	"time"

	"leaderboard/internal/app/memberindex"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Ledger answers what the log holds, for senders to check against their own books.
type Ledger struct {
	Projector *projection.Projector
	Log       LogReader
	Members   *memberindex.Index
	Audit     store.Audit
	Now       func() time.Time
}

// LogReader is the reading half of store.Log.
type LogReader interface {
	projection.Scanner
	store.LogLookup
	After(ctx context.Context, mark store.Mark, limit int) ([]store.Chunk, error)
	Known(ctx context.Context, ids, targets []string) (map[string]community.Known, error)
	Unmatched(ctx context.Context, page store.Page) ([]store.Unmatched, int, error)
}

// Event returns a logged event and whether it still counts.
func (l *Ledger) Event(ctx context.Context, id string) (e *event.Event, live bool, err error) {
	missing := fault.New(fault.NotFound, "event_not_found", "id: names no stored event")
	if event.CheckName(id, 128) != nil {
		return nil, false, missing
	}
	known, err := l.Log.Known(ctx, nil, []string{id})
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
func (l *Ledger) Member(id event.MemberID) (Member, error) {
	return projection.Get(l.Projector, func(state *projection.Snapshot) (Member, error) {
		m := state.Find(id)
		if m == 0 {
			return Member{}, fault.New(fault.NotFound, "member_not_found", "userId: no event names this member")
		}
		referrer, eventID := state.Referral(m)
		found := Member{ID: id, Referrer: state.ID(referrer), ReferralEventID: eventID, Hidden: state.IsHidden(m), Erased: state.IsErased(m)}
		if at, eventID := state.ProfiledAt(m); eventID != "" {
			found.Card, found.ProfiledAt = new(state.Card(m)), at.Time()
		}
		return found, nil
	})
}
