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

// ErrNotReady is the answer while there is no state to trust.
var ErrNotReady = fault.New(fault.Unavailable, "not_ready", "the instance has not caught up with the event log; try again shortly")

// Projector keeps the state at the end of the log.
type Projector struct {
	// OnReady, if set before Run, is called just before the state is served: at the
	// start, and whenever the log has been read again.
	OnReady func()
	// SteadyNow, if set before Run, is the time without the wall clock's passing steps.
	SteadyNow func() time.Time

	db  store.Database
	now func() time.Time
	log *slog.Logger

	state     atomic.Pointer[state]
	ready     atomic.Bool
	writeTurn chan struct{}
	building  supervise.Shared[struct{}]
	// replayed is nil unless a Replay has been offered.
	replayed atomic.Pointer[state]

	started time.Time
	// confirmed is when, since started, the state was last known to be at the log's end.
	confirmed    atomic.Int64
	unreachable  atomic.Bool
	checkpointed atomic.Int64
}

// New returns a Projector that is not ready until Run has read the log.
func New(db store.Database, now func() time.Time, log *slog.Logger) *Projector {
	return &Projector{SteadyNow: now, db: db, now: now, log: log, writeTurn: make(chan struct{}, 1), started: time.Now()}
}

func (p *Projector) served() (*state, error) {
	if s := p.state.Load(); s != nil && p.ready.Load() && !s.broken.Load() {
		return s, nil
	}
	return nil, ErrNotReady
}

// Ready fails with ErrNotReady until the log has been read.
func (p *Projector) Ready() error {
	_, err := p.served()
	return err
}

// Position is how far the log has been applied.
func (p *Projector) Position() event.Position {
	if s := p.state.Load(); s != nil {
		return event.Position(s.applied.Load())
	}
	return 0
}

// Epoch returns what a Snapshot's would be, without waiting for a write.
func (p *Projector) Epoch() (int64, error) {
	s, err := p.served()
	if err != nil {
		return 0, err
	}
	return s.Epoch, nil
}

// Lag is how long ago the state was last known to be at the end of the log, and
// stale says whether the database has stopped answering.
func (p *Projector) Lag() (lag time.Duration, stale bool) {
	lag = time.Since(p.started) - time.Duration(p.confirmed.Load())
	return lag, lag > staleAfter || p.unreachable.Load()
}

func (p *Projector) confirm() {
	p.confirmed.Store(int64(time.Since(p.started)))
	p.unreachable.Store(false)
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

// inWriteTurn runs work while no one else changes the community. If work may have
// left the state wrong, the state is dropped.
func (p *Projector) inWriteTurn(ctx context.Context, work func(*state) error) error {
	select {
	case p.writeTurn <- struct{}{}:
		defer func() { <-p.writeTurn }()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(turnLimit):
		return context.DeadlineExceeded
	}
	s := p.state.Load()
	if s == nil {
		return ErrNotReady
	}
	err := errCannotApply
	if !s.broken.Load() {
		err = supervise.Call(func() error { return work(s) })
	}
	if errors.Is(err, store.ErrDiverged) || errors.Is(err, errCannotApply) || errors.Is(err, supervise.ErrPanic) {
		p.log.ErrorContext(ctx, "dropping the boards and reading the log again", "error", err)
		p.ready.Store(false)
		p.state.Store(nil)
		return ErrNotReady
	}
	return err
}

// Sync returns once everything committed before the call has been applied.
func (p *Projector) Sync(ctx context.Context) error {
	return p.inWriteTurn(ctx, func(s *state) error { return p.catchUp(ctx, s, p.db.Tables()) })
}

func (p *Projector) catchUp(ctx context.Context, s *state, tables store.Tables) error {
	for {
		chunks, err := nextPage(ctx, tables.Log, s.Mark)
		if err == nil {
			err = p.applyChunks(ctx, s, tables, chunks)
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
