package projection

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

const (
	// awaitLimit is how long a read waits for a position.
	awaitLimit = 2 * time.Second
	// turnLimit is how long a write waits behind others.
	turnLimit = 20 * time.Second
	// staleAfter is how long the log may go unread before replies say so.
	staleAfter = 3 * time.Second
)

// ErrNotReady is the answer while there is no view to trust.
var ErrNotReady = fault.New(fault.Unavailable, "not_ready", "the instance has not caught up with the event log; try again shortly")

// Projector keeps a View at the end of the log.
type Projector struct {
	db  store.Database
	now func() time.Time
	log *slog.Logger

	view  atomic.Pointer[View]
	ready atomic.Bool
	// writing is held by whoever appends to the log or applies it, so the state
	// stands still for the holder.
	writing chan struct{}

	born time.Time
	// confirmed is when, since born, the view was last known to be at the log's end.
	confirmed    atomic.Int64
	cutOff       atomic.Bool
	checkpointed atomic.Int64
	// restUntil belongs to whoever takes checkpoints.
	restUntil time.Time
}

// New returns a Projector that is not ready until Run has loaded a view.
func New(db store.Database, now func() time.Time, log *slog.Logger) *Projector {
	return &Projector{db: db, now: now, log: log, writing: make(chan struct{}, 1), born: time.Now()}
}

// View returns the current view, or ErrNotReady.
func (p *Projector) View() (*View, error) {
	if v := p.view.Load(); v != nil && p.ready.Load() {
		return v, nil
	}
	return nil, ErrNotReady
}

// Position is how far the log has been applied.
func (p *Projector) Position() event.Position {
	if v := p.view.Load(); v != nil {
		return event.Position(v.position.Load())
	}
	return 0
}

// Lag is how long ago the view was last known to be at the end of the log, and
// stale says whether the database has stopped answering.
func (p *Projector) Lag() (lag time.Duration, stale bool) {
	lag = time.Since(p.born) - time.Duration(p.confirmed.Load())
	return lag, lag > staleAfter || p.cutOff.Load()
}

func (p *Projector) confirm() {
	p.confirmed.Store(int64(time.Since(p.born)))
	p.cutOff.Store(false)
}

// Await returns once a position has been applied. It waits only briefly.
func (p *Projector) Await(ctx context.Context, position event.Position) error {
	for start := time.Now(); p.Position() < position; {
		if time.Since(start) > awaitLimit || !supervise.Sleep(ctx, time.Millisecond) {
			return Behind(position)
		}
	}
	return nil
}

// Behind is the fault for a position that an instance has not reached.
func Behind(position event.Position) error {
	return fault.New(fault.Unavailable, "position_not_reached", fmt.Sprintf("X-Min-Position: this instance has not reached position %d", position))
}

// exclusively runs work while no one else changes the state.
func (p *Projector) exclusively(ctx context.Context, work func(*View) error) error {
	select {
	case p.writing <- struct{}{}:
		defer func() { <-p.writing }()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turnLimit):
		return context.DeadlineExceeded
	}
	v := p.view.Load()
	if v == nil {
		return ErrNotReady
	}
	err := supervise.Call(func() error { return work(v) })
	if errors.Is(err, store.ErrDiverged) || errors.Is(err, errCannotApply) || errors.Is(err, supervise.ErrPanic) {
		p.log.ErrorContext(ctx, "dropping the boards and reading the log again", "error", err)
		p.ready.Store(false)
		p.view.Store(nil)
		return ErrNotReady
	}
	return err
}

var errCannotApply = errors.New("cannot apply the log")

func cannotApply(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", errCannotApply, err)
}

// Sync returns once everything committed before the call has been applied.
func (p *Projector) Sync(ctx context.Context) error {
	return p.exclusively(ctx, func(v *View) error { return p.catchUp(ctx, v, v.tables) })
}

func (p *Projector) catchUp(ctx context.Context, v *View, tables store.Tables) error {
	for {
		chunks, err := tables.Log.After(ctx, v.mark, pageChunks)
		if err == nil {
			err = v.applyChunks(ctx, tables, chunks)
		}
		if err != nil {
			return err
		}
		if len(chunks) < pageChunks {
			p.confirm()
			return nil
		}
	}
}
