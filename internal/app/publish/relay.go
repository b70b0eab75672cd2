package publish

import (
	"context"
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

// Sender delivers published events to other services.
type Sender interface {
	// Send returns nil once every event is acknowledged. Events with the same key
	// arrive in order, even when it fails.
	Send(ctx context.Context, events []store.Published) error
}

// Relay sends the outbox's events, in order and at least once. Every instance may run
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
	supervise.Loop{
		Log: r.log, Level: slog.LevelWarn, Every: pollEvery, RetryAfter: retryEvery, Expected: store.ErrLeaseHeld,
		Failure: "cannot relay published events; they wait in the outbox", Recovery: "relaying published events again",
	}.Run(ctx, func(ctx context.Context) error {
		p, err := r.unsent(ctx, 1)
		if err != nil || p.done() {
			return err
		}
		return store.WithLease(ctx, r.db.Tables().Leases, relayLease, r.drain)
	})
}

// page is the events that follow a value of the cursor.
type page struct {
	after int64
	// started is false until the cursor is first set. Even at 0, the cursor tells
	// every instance to keep unsent events in the outbox.
	started bool
	events  []store.Published
}

func (p page) done() bool { return p.started && len(p.events) == 0 }

func (r *Relay) unsent(ctx context.Context, limit int) (p page, err error) {
	tables := r.db.Tables()
	p.after, p.started, err = store.Relayed(ctx, tables.Cursors)
	if err == nil && p.started {
		p.events, err = tables.Outbox.After(ctx, p.after, limit)
	}
	return p, err
}

func (r *Relay) drain(ctx context.Context, fence store.Fence) error {
	for {
		p, err := r.unsent(ctx, relayPage)
		if err != nil || p.done() {
			return err
		}
		if p.started {
			if err := r.sender.Send(ctx, p.events); err != nil {
				return err
			}
		}
		if err := r.advance(ctx, fence, p); err != nil {
			return err
		}
	}
}

// advance moves the cursor past a page, unless the database has been restored
// since it was read: its positions may then belong to events not yet sent.
func (r *Relay) advance(ctx context.Context, fence store.Fence, sent page) error {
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
