package projection

import (
	"context"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Decision runs under the database's lock, on a view that is at the end of the
// log. It may write tables, and returns the entries to append.
type Decision func(ctx context.Context, tx store.Tables, v *View) ([]event.Event, error)

// Commit runs decide and appends its entries, in one transaction. It returns the
// log's position once they are committed and applied.
func (p *Projector) Commit(ctx context.Context, decide Decision) (position event.Position, err error) {
	err = p.exclusively(ctx, func(v *View) error {
		var next step
		err := p.db.Locked(ctx, func(tx store.Tables) error {
			if err := p.catchUp(ctx, v, tx); err != nil {
				return err
			}
			events, err := decide(ctx, tx, v)
			if err != nil || len(events) == 0 {
				return err
			}
			end, err := tx.Log.Append(ctx, v.mark, events)
			if err == nil {
				next, err = v.newStep(ctx, tx, events, end)
			}
			return err
		})
		if err == nil && len(next.events) > 0 {
			err = cannotApply(v.advance(next))
		}
		position = v.Position
		return err
	})
	return position, err
}

// TryCommit is Commit in one round trip, for entries that need no table read. It
// fails with store.ErrContended when decide returns none, when the view turns
// out to be behind, or when an id is not new.
func (p *Projector) TryCommit(ctx context.Context, decide func(*View) []event.Event) (position event.Position, err error) {
	err = p.exclusively(ctx, func(v *View) error {
		events := decide(v)
		if len(events) == 0 {
			return store.ErrContended
		}
		end, err := p.db.TryAppend(ctx, v.mark, events)
		if err != nil {
			return err
		}
		position, err = end.Position, cannotApply(v.advance(step{events: events, end: end}))
		p.confirm()
		return err
	})
	return position, err
}

// Notice is the entry that has every instance read the small tables again.
func Notice(now time.Time) event.Event {
	return event.Event{Kind: event.TablesChanged, At: event.InstantOf(now)}
}
