package projection

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

// A checkpoint is taken when the log has grown by checkpointAfter entries and by
// the number of members, but not more often than checkpointEvery. Replaying what
// follows one then costs about as much as reading it.
const (
	checkpointAfter = 100_000
	checkpointEvery = 30 * time.Second
	// An erasure discards the checkpoint. Erasures may be frequent, so the next
	// waits this many times as long as the last held writes up.
	checkpointRest = 1000
)

// start returns a view from the checkpoint, if there is one that fits the log,
// and otherwise from the log alone.
func (p *Projector) start(ctx context.Context) (*View, error) {
	var v *View
	err := supervise.Call(func() (err error) { v, err = p.restore(ctx); return err })
	if errors.Is(err, store.ErrUnreachable) || ctx.Err() != nil {
		return nil, errors.Join(err, ctx.Err())
	}
	if err != nil {
		p.log.WarnContext(ctx, "discarding the checkpoint and replaying the log", "error", err)
		v = p.Scratch()
	}
	p.checkpointed.Store(int64(v.Position))
	err = p.load(ctx, v)
	v.replayedFor = v.RebuildAsked
	return v, err
}

func (p *Projector) restore(ctx context.Context) (*View, error) {
	tables := p.db.Tables()
	checkpoint, err := tables.Checkpoints.Load(ctx)
	mark := checkpoint.Mark
	if err != nil || mark.Position == 0 {
		return p.Scratch(), err
	}
	if _, err := tables.Log.After(ctx, mark, 0); err != nil {
		return nil, err
	}
	state, live, err := community.Restore(checkpoint.Parts)
	if err != nil {
		return nil, err
	}
	if state.Position != mark.Position {
		return nil, errors.New("the checkpoint is not of the position it is filed under")
	}
	v := newView(tables, state, mark)
	for _, l := range live {
		v.live[l.Board.Slug] = append(v.live[l.Board.Slug], l)
	}
	return v, nil
}

func (p *Projector) checkpointIfDue(ctx context.Context, v *View) error {
	return p.checkpoint(ctx, v, time.Now().After(p.restUntil), func(members int) int { return max(checkpointAfter, members) })
}

// Checkpoint saves the view for the next start, unless the last checkpoint is
// nearly as good. It must not be called while Run runs.
func (p *Projector) Checkpoint(ctx context.Context) error {
	if v := p.view.Load(); v != nil {
		return p.checkpoint(ctx, v, true, func(members int) int { return 1 + members/20 })
	}
	return nil
}

func (p *Projector) checkpoint(ctx context.Context, v *View, rested bool, after func(members int) int) error {
	var checkpoint store.Checkpoint
	var err error
	v.Hold(func() {
		start, last := time.Now(), event.Position(p.checkpointed.Load())
		if rested && v.erased > last {
			last = 0
		}
		// A view that a rebuild is about to replace must not outlive it.
		if int(v.Position-last) >= after(v.Members.Len()) && v.RebuildAsked <= v.replayedFor {
			checkpoint.Mark = v.mark
			checkpoint.Parts, err = v.Checkpoint(v.AllLive())
			p.restUntil = start.Add(checkpointRest * time.Since(start))
		}
	})
	if err != nil || checkpoint.Parts == nil {
		return err
	}
	if err = p.db.SaveCheckpoint(ctx, checkpoint); err == nil {
		p.checkpointed.Store(int64(checkpoint.Mark.Position))
	}
	return err
}
