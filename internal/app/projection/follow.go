package projection

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	// pollEvery bounds how far behind another instance's write this one is.
	pollEvery = 15 * time.Millisecond
	// pollBesideWriteAfter is how long it is left to a write that is under way to find the log's end.
	pollBesideWriteAfter = time.Second
	jobsEvery            = 250 * time.Millisecond
)

// Run follows the log until ctx ends. setup runs on each freshly loaded state,
// before it is served.
func (p *Projector) Run(ctx context.Context, setup Decision) {
	var jobs sync.WaitGroup
	defer func() {
		jobs.Wait()
		if s := p.state.Load(); s != nil {
			s.locked(func() {}) // the last update's rankings
		}
	}()
	jobs.Go(func() { p.repeat(ctx, "cannot keep periods live", jobsEvery, p.rollPeriods) })
	jobs.Go(func() { p.repeat(ctx, "cannot rank the start of the day", jobsEvery, p.keepDayStarts) })
	jobs.Go(func() {
		p.repeat(ctx, "cannot settle a league", jobsEvery, func(ctx context.Context, _ *state) error { return p.SettleLeagues(ctx) })
	})
	jobs.Go(func() { p.repeat(ctx, "cannot rebuild", jobsEvery, p.rebuildIfAsked) })
	jobs.Go(func() { p.repeat(ctx, "cannot checkpoint", checkpointEvery, p.checkpointIfDue) })

	supervise.Loop{
		Log: p.log, Level: slog.LevelError, Failure: "cannot follow the event log", Recovery: "following the event log again",
		Every: pollEvery, RetryAfter: 500 * time.Millisecond,
	}.Run(ctx, func(ctx context.Context) error {
		err := p.follow(ctx, setup)
		p.unreachable.Store(errors.Is(err, store.ErrUnreachable))
		return err
	})
}

// repeat runs a job on the served state, whenever there is one.
func (p *Projector) repeat(ctx context.Context, failure string, every time.Duration, job func(context.Context, *state) error) {
	loop := supervise.Loop{Log: p.log, Level: slog.LevelError, Failure: failure, Every: every, RetryAfter: max(every, 5*time.Second)}
	loop.Run(ctx, func(ctx context.Context) error {
		if s, notReady := p.served(); notReady == nil {
			return job(ctx, s)
		}
		return nil
	})
}

func (p *Projector) follow(ctx context.Context, setup Decision) (err error) {
	s := p.state.Load()
	if s == nil {
		s, err = p.start(ctx)
		if err != nil {
			return err
		}
		p.state.Store(s)
	}
	if !p.ready.Load() {
		return p.becomeReady(ctx, s, setup)
	}
	if s.broken.Load() {
		return p.Sync(ctx) // which drops it
	}
	if lag, _ := p.Lag(); lag < pollEvery || len(p.writeTurn) > 0 && lag < pollBesideWriteAfter {
		return nil
	}
	return p.poll(ctx, s)
}

func (p *Projector) becomeReady(ctx context.Context, s *state, setup Decision) error {
	if _, err := p.Commit(ctx, setup); err != nil {
		return err
	}
	if err := p.ensureOpen(ctx, s, event.InstantOf(p.now())); err != nil {
		return err
	}
	if p.OnReady != nil {
		p.OnReady()
	}
	p.ready.Store(true)
	p.log.InfoContext(ctx, "caught up with the event log", "position", p.Position())
	return nil
}

// poll looks for other instances' entries without keeping this one's writers waiting.
func (p *Projector) poll(ctx context.Context, polled *state) error {
	polled.stateMu.RLock()
	mark, tables := polled.Mark, p.db.Tables()
	polled.stateMu.RUnlock()
	chunks, err := nextPage(ctx, tables.Log, mark)
	if err == nil && len(chunks) == 0 {
		p.confirm()
		return nil
	}
	if errors.Is(err, store.ErrUnreachable) {
		return err
	}
	return p.inWriteTurn(ctx, func(s *state) error {
		if s != polled || s.Mark != mark {
			return nil
		}
		if err == nil {
			err = p.applyChunks(ctx, s, tables, chunks)
		}
		if err == nil && len(chunks) >= pageChunks {
			return p.catchUp(ctx, s, tables)
		}
		if err == nil {
			p.confirm()
		}
		return err
	})
}
