package projection

import (
	"context"
	"errors"
	"sync"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	// pollEvery bounds how far behind another instance's write this one is.
	pollEvery  = 15 * time.Millisecond
	retryEvery = 500 * time.Millisecond
	tendEvery  = 250 * time.Millisecond
)

// Run follows the log until ctx ends. prepare runs on each freshly loaded view,
// before it is served.
func (p *Projector) Run(ctx context.Context, prepare Decision) {
	var chores sync.WaitGroup
	defer chores.Wait()
	chores.Go(func() { p.repeat(ctx, "keep periods live", tendEvery, p.tend) })
	chores.Go(func() { p.repeat(ctx, "rebuild", tendEvery, p.rebuildIfAsked) })
	chores.Go(func() { p.repeat(ctx, "checkpoint", checkpointEvery, p.checkpointIfDue) })

	for pause, failing := time.Duration(0), false; supervise.Sleep(ctx, pause); {
		err := supervise.Call(func() error { return p.follow(ctx, prepare) })
		p.cutOff.Store(errors.Is(err, store.ErrUnreachable))
		if err != nil && !failing && ctx.Err() == nil {
			p.log.ErrorContext(ctx, "cannot follow the event log", "error", err)
		}
		if err == nil && failing {
			p.log.InfoContext(ctx, "following the event log again", "position", p.Position())
		}
		if failing, pause = err != nil, pollEvery; failing {
			pause = retryEvery
		}
	}
}

func (p *Projector) follow(ctx context.Context, prepare Decision) error {
	v := p.view.Load()
	if v == nil {
		var err error
		if v, err = p.start(ctx); err != nil {
			return err
		}
		p.view.Store(v)
	}
	if !p.ready.Load() {
		return p.open(ctx, v, prepare)
	}
	if lag, _ := p.Lag(); lag < pollEvery {
		return nil
	}
	return p.poll(ctx, v)
}

func (p *Projector) open(ctx context.Context, v *View, prepare Decision) error {
	if _, err := p.Commit(ctx, prepare); err != nil {
		return err
	}
	if err := v.EnsureOpen(ctx, event.InstantOf(p.now())); err != nil {
		return err
	}
	p.ready.Store(true)
	p.log.InfoContext(ctx, "caught up with the event log", "position", p.Position())
	return nil
}

// poll looks for news without keeping this instance's writers waiting.
func (p *Projector) poll(ctx context.Context, polled *View) error {
	mark := polled.currentMark()
	chunks, err := polled.tables.Log.After(ctx, mark, pageChunks)
	if err == nil && len(chunks) == 0 {
		p.confirm()
		return nil
	}
	if errors.Is(err, store.ErrUnreachable) {
		return err
	}
	return p.exclusively(ctx, func(v *View) error {
		if v != polled || v.mark != mark {
			return nil
		}
		if err == nil {
			err = v.applyChunks(ctx, v.tables, chunks)
		}
		if err == nil && len(chunks) == pageChunks {
			return p.catchUp(ctx, v, v.tables)
		}
		if err == nil {
			p.confirm()
		}
		return err
	})
}

func (p *Projector) repeat(ctx context.Context, chore string, every time.Duration, work func(context.Context, *View) error) {
	for pause := every; supervise.Sleep(ctx, pause); {
		pause = every
		v, err := p.View()
		if err != nil {
			continue
		}
		if err := supervise.Call(func() error { return work(ctx, v) }); err != nil && ctx.Err() == nil {
			p.log.ErrorContext(ctx, "cannot "+chore, "error", err)
			pause = max(every, 5*time.Second)
		}
	}
}
