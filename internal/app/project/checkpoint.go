package project

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
)

// A checkpoint is taken when the log has grown by checkpointAfter entries and by
// the number of members, but not more often than checkpointEvery. Replaying what
// follows one then costs about as much as reading it.
const (
	checkpointAfter = 100_000
	checkpointEvery = 30 * time.Second
)

// start returns a view from the checkpoint, if there is one that fits the log,
// and otherwise from the log alone.
func (p *Projector) start(ctx context.Context) (*View, error) {
	v, err := p.restore(ctx)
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
	mark, data, err := tables.Checkpoints.Load(ctx)
	if err != nil || mark.Position == 0 {
		return p.Scratch(), err
	}
	if _, err := tables.Log.After(ctx, mark, 0); err != nil {
		return nil, err
	}
	state, live, err := community.Restore(data)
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
	return p.checkpoint(ctx, v, func(members int) int { return max(checkpointAfter, members) })
}

// Checkpoint saves the view for the next start, unless the last checkpoint is
// nearly as good.
func (p *Projector) Checkpoint(ctx context.Context) error {
	if v := p.view.Load(); v != nil {
		return p.checkpoint(ctx, v, func(members int) int { return 1 + members/20 })
	}
	return nil
}

func (p *Projector) checkpoint(ctx context.Context, v *View, after func(members int) int) error {
	var checkpoint store.Checkpoint
	err := v.Hold(func() (err error) {
		// A view that a rebuild is about to replace must not outlive it.
		if int64(v.Position)-p.checkpointed.Load() >= int64(after(v.Members.Len())) && v.RebuildAsked <= v.replayedFor {
			checkpoint.Mark = v.mark
			checkpoint.Data, err = v.Checkpoint(v.AllLive())
		}
		return err
	})
	if err != nil || checkpoint.Data == nil {
		return err
	}
	if err = p.db.SaveCheckpoint(ctx, checkpoint); err == nil {
		p.checkpointed.Store(int64(checkpoint.Mark.Position))
	}
	return err
}
