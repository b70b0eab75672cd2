package projection

import (
	"context"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Decision runs under the database's lock. It may write tables, and returns the
// entries to append. Its Snapshot is at the end of the log, has no rankings, and
// must not be kept.
type Decision func(ctx context.Context, tx store.Tables, s *Snapshot) ([]event.Event, error)

func (s *state) forDecision() *Snapshot {
	return &Snapshot{State: s.State, Tables: s.Tables, Mark: s.Mark, Epoch: s.Epoch}
}

// Commit runs decide and appends its entries, in one transaction. It returns the
// log's position once they are committed, and every read will show them.
func (p *Projector) Commit(ctx context.Context, decide Decision) (event.Position, error) {
	if err := p.SettleLeagues(ctx); err != nil {
		return 0, err
	}
	return p.commit(ctx, decide)
}

func (p *Projector) commit(ctx context.Context, decide Decision) (position event.Position, err error) {
	err = p.inWriteTurn(ctx, func(s *state) error {
		var next update
		err := p.db.Locked(ctx, func(tx store.Tables) error {
			if err := p.catchUp(ctx, s, tx); err != nil {
				return err
			}
			events, err := decide(ctx, tx, s.forDecision())
			if err != nil || len(events) == 0 {
				return err
			}
			end, err := tx.Log.Append(ctx, s.Mark, events)
			if err == nil {
				next, err = s.newUpdate(ctx, tx, events, end)
			}
			return err
		})
		if err == nil && len(next.events) > 0 {
			err = p.applyCommitted(ctx, s, next)
		}
		position = s.Position()
		return err
	})
	return position, err
}

// TryCommit is Commit in one round trip, for entries that need no table read. It
// fails with store.ErrContended when decide returns none, when the state turns
// out to be behind, or when an id is not new.
func (p *Projector) TryCommit(ctx context.Context, decide func(*Snapshot) []event.Event) (position event.Position, err error) {
	if err := p.SettleLeagues(ctx); err != nil {
		return 0, err
	}
	err = p.inWriteTurn(ctx, func(s *state) error {
		events := decide(s.forDecision())
		if len(events) == 0 {
			return store.ErrContended
		}
		end, err := p.db.TryAppend(ctx, s.Mark, events)
		if err != nil {
			return err
		}
		position = end.Position
		p.confirm()
		return p.applyCommitted(ctx, s, update{events: events, end: end})
	})
	return position, err
}

// Notice is the entry that has every instance read the small tables again.
func Notice(now time.Time) event.Event {
	return event.Event{Kind: event.TablesChanged, At: event.InstantOf(now)}
}
