package publish

import (
	"context"
	"errors"
	"log/slog"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	relayPage  = 1000
	pollEvery  = 100 * time.Millisecond
	retryEvery = 500 * time.Millisecond
	markEvery  = time.Hour
	// saveAtShutdown is how long a shutdown waits for the cursor to be saved.
	saveAtShutdown = 2 * time.Second
)

// Sender delivers published events to other services.
type Sender interface {
	// Send returns how many of the first events were acknowledged, which without
	// an error is at least one. Events with the same key arrive in order, even
	// when it fails.
	Send(ctx context.Context, events []store.Published) (int, error)
}

// Relay sends the outbox's events to one destination, in order and at least once.
// Every instance may run one: whichever finds events waiting takes a lease until
// they are sent or the sender fails. Set its exported fields before Run.
type Relay struct {
	Database    store.Database
	Destination store.Destination
	Sender      Sender
	// Backoff lengthens the pause after each failure of the sender. It starts again
	// whenever an event gets through.
	Backoff backoff.BackOff
	Now     func() time.Time
	Log     *slog.Logger

	markedAt, retryAt time.Time
}

// Run relays until ctx ends, and waits out any failure.
func (r *Relay) Run(ctx context.Context) {
	supervise.Loop{
		Log: r.Log.With("to", r.Destination.Name), Level: slog.LevelWarn, Every: pollEvery, RetryAfter: retryEvery, Expected: store.ErrLeaseHeld,
		Failure: "cannot relay published events; they wait in the outbox", Recovery: "relaying published events again",
	}.Run(ctx, r.step)
}

func (r *Relay) step(ctx context.Context) error {
	if !supervise.Sleep(ctx, time.Until(r.retryAt)) {
		return nil
	}
	if err := r.markInUse(ctx); err != nil {
		return err
	}
	p, err := r.unsent(ctx, 1)
	if err != nil || p.done() {
		return err
	}
	return store.WithLease(ctx, r.Database.Tables().Leases, r.Destination.Lease, r.drain)
}

// markInUse keeps Prune from giving the destination up.
func (r *Relay) markInUse(ctx context.Context) error {
	now := r.Now()
	if now.Sub(r.markedAt).Abs() < markEvery {
		return nil
	}
	err := r.Database.Locked(ctx, func(tx store.Tables) error { return r.Destination.MarkInUse(ctx, tx.Cursors, now) })
	if err == nil {
		r.markedAt = now
	}
	return err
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
	tables := r.Database.Tables()
	p.after, p.started, err = r.Destination.Relayed(ctx, tables.Cursors)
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
			p.events, err = r.send(ctx, p.events)
		}
		if !p.done() {
			err = errors.Join(err, r.advance(ctx, fence, p))
		}
		if err != nil {
			r.pauseIfAsked(ctx, err)
			return err
		}
	}
}

// pauseIfAsked waits for as long as a failure says to. The lease is kept meanwhile, or
// another instance would try at once.
func (r *Relay) pauseIfAsked(ctx context.Context, failure error) {
	if asked, ok := errors.AsType[*backoff.RetryAfterError](failure); ok {
		r.Log.WarnContext(ctx, "pausing published events, as the receiver asks", "to", r.Destination.Name, "error", failure)
		supervise.Sleep(ctx, asked.Duration)
	}
}

// send returns the events that were acknowledged.
func (r *Relay) send(ctx context.Context, events []store.Published) ([]store.Published, error) {
	sent, err := r.Sender.Send(ctx, events)
	if sent > 0 {
		r.Backoff.Reset()
	}
	if err != nil {
		r.retryAt = time.Now().Add(r.Backoff.NextBackOff())
	}
	return events[:sent], err
}

// advance moves the cursor past a page, unless the database has been restored
// since it was read: its positions may then belong to events not yet sent. It does
// so at shutdown too, so that the next start does not send the page again.
func (r *Relay) advance(running context.Context, fence store.Fence, sent page) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(running))
	defer cancel()
	defer context.AfterFunc(running, func() { time.AfterFunc(saveAtShutdown, cancel) })()
	return r.Database.Locked(ctx, func(tx store.Tables) error {
		if err := fence(ctx, tx); err != nil {
			return err
		}
		after, started, err := r.Destination.Relayed(ctx, tx.Cursors)
		if err != nil || after != sent.after || started != sent.started {
			return err
		}
		var last store.Published
		if len(sent.events) > 0 {
			last = sent.events[len(sent.events)-1]
			stored, err := tx.Outbox.After(ctx, last.Position-1, 1)
			if err != nil || len(stored) == 0 || stored[0].ID != last.ID {
				return err
			}
		}
		return tx.Cursors.Set(ctx, r.Destination.Cursor, strconv.FormatInt(last.Position, 10))
	})
}
