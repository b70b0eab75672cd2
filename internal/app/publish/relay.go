package publish

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	relayLease = "relay"
	relayPage  = 1000
	pollEvery  = 100 * time.Millisecond
	retryEvery = 500 * time.Millisecond
)

// Sender takes published events out of the service.
type Sender interface {
	// Send returns nil once all the events are safely held. Whatever happens,
	// none arrives before those ahead of it that have its key.
	Send(ctx context.Context, events []store.Published) error
}

// Relay sends the outbox on, in order and at least once. Every instance may run
// one: whichever finds events waiting takes a lease until they are sent.
type Relay struct {
	db     store.Database
	sender Sender
	log    *slog.Logger
}

// NewRelay returns a Relay that works while Run runs.
func NewRelay(db store.Database, sender Sender, log *slog.Logger) *Relay {
	return &Relay{db: db, sender: sender, log: log}
}

// Run relays until ctx ends, and waits out any failure.
func (r *Relay) Run(ctx context.Context) {
	for pause, failing := time.Duration(0), false; supervise.Sleep(ctx, pause); {
		waiting, err := r.waiting(ctx, 1)
		if err == nil && (len(waiting.events) > 0 || !waiting.started) {
			err = store.WithLease(ctx, r.db, relayLease, r.drain)
		}
		switch pause = retryEvery; {
		case errors.Is(err, store.ErrLeaseHeld) || ctx.Err() != nil:
		case err == nil:
			if failing {
				r.log.InfoContext(ctx, "relaying published events again")
			}
			pause, failing = pollEvery, false
		case !failing:
			failing = true
			r.log.WarnContext(ctx, "cannot relay published events; they wait in the outbox", "error", err)
		}
	}
}

// page is the events that follow a value of the cursor.
type page struct {
	after   int64
	started bool
	events  []store.Published
}

func (r *Relay) waiting(ctx context.Context, limit int) (p page, err error) {
	tables := r.db.Tables()
	if p.after, p.started, err = store.Relayed(ctx, tables.Cursors); err != nil {
		return p, err
	}
	p.events, err = tables.Outbox.After(ctx, p.after, limit)
	return p, err
}

func (r *Relay) drain(ctx context.Context, fence store.Fence) error {
	for {
		p, err := r.waiting(ctx, relayPage)
		switch {
		case err != nil:
		case !p.started:
			// A cursor at 0 tells every instance that the outbox is being waited for.
			err = r.record(ctx, fence, page{})
		case len(p.events) == 0:
			return nil
		default:
			if err = r.sender.Send(ctx, p.events); err == nil {
				err = r.record(ctx, fence, p)
			}
		}
		if err != nil {
			return err
		}
	}
}

// record moves the cursor past a page, unless the database has been restored
// since it was read: its positions may then belong to events not yet sent.
func (r *Relay) record(ctx context.Context, fence store.Fence, sent page) error {
	return r.db.Locked(ctx, func(tx store.Tables) error {
		if err := fence(ctx, tx); err != nil {
			return err
		}
		if after, started, err := store.Relayed(ctx, tx.Cursors); err != nil || after != sent.after || started != sent.started {
			return err
		}
		var last store.Published
		if len(sent.events) > 0 {
			last = sent.events[len(sent.events)-1]
			if held, err := tx.Outbox.After(ctx, last.Position-1, 1); err != nil || len(held) == 0 || held[0].ID != last.ID {
				return err
			}
		}
		return tx.Cursors.Set(ctx, store.RelayedCursor, strconv.FormatInt(last.Position, 10))
	})
}
