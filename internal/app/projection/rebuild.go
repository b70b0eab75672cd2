package projection

import (
	"context"
	"time"

	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

// rebuildIfAsked replays the log beside the view being served, and swaps the
// result in once it has caught up.
func (p *Projector) rebuildIfAsked(ctx context.Context, old *View) error {
	var asked event.Position
	if old.Read(func() { asked = old.RebuildAsked }); asked <= old.replayedFor {
		return nil
	}
	fresh := p.Scratch()
	fresh.replayedFor = asked
	if err := p.load(ctx, fresh); err != nil {
		return err
	}
	return p.exclusively(ctx, func(*View) error {
		err := p.catchUp(ctx, fresh, fresh.tables)
		if err == nil {
			p.view.Store(fresh)
			p.checkpointed.Store(0)
			p.log.InfoContext(ctx, "rebuilt from the event log", "position", fresh.Position)
		}
		return err
	})
}

// AwaitRebuild returns once this instance serves a view replayed for the request
// logged at a position.
func (p *Projector) AwaitRebuild(ctx context.Context, asked event.Position) error {
	for supervise.Sleep(ctx, 10*time.Millisecond) {
		if v, err := p.View(); err == nil && v.replayedFor >= asked {
			return nil
		}
	}
	return ctx.Err()
}
