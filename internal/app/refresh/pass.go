package refresh

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// pass is one turn at the lease.
type pass struct {
	*Service
	Outcome
	view  *projection.View
	fence store.Fence
	at    event.Instant
	// complete is the time up to which every source has been read.
	complete event.Instant
	// pulled holds the periods whose figures this pass has fetched.
	pulled map[projection.Want]bool
}

// errOvertaken says that a board, or the whole view, was replaced mid-pass.
var errOvertaken = fault.New(fault.Unavailable, "refresh_overtaken", "the boards changed while they were being stored; try again")

// exclusively runs work under the lease, on a view that has all that the
// previous holder stored.
func (s *Service) exclusively(ctx context.Context, work func(context.Context, *pass) error) error {
	return store.WithLease(ctx, s.db, lease, func(ctx context.Context, fence store.Fence) (err error) {
		p := &pass{Service: s, fence: fence, pulled: map[projection.Want]bool{}}
		p.complete = s.completeUntil(ctx)
		if err := s.projector.Sync(ctx); err != nil {
			return err
		}
		if p.view, err = s.projector.View(); err != nil {
			return err
		}
		p.RefreshedAt = s.now().UTC()
		p.at = event.InstantOf(p.RefreshedAt)
		return work(ctx, p)
	})
}

// inTurn is exclusively, waiting for the lease if it is held.
func (s *Service) inTurn(ctx context.Context, work func(context.Context, *pass) error) error {
	for overtaken := 0; ; {
		err := s.exclusively(ctx, work)
		if errors.Is(err, errOvertaken) || errors.Is(err, store.ErrLeaseLost) {
			if overtaken++; overtaken == 3 {
				return errOvertaken
			}
		} else if !errors.Is(err, store.ErrLeaseHeld) {
			return err
		}
		if !supervise.Sleep(ctx, 25*time.Millisecond) {
			return ctx.Err()
		}
	}
}

func (s *Service) completeUntil(ctx context.Context) event.Instant {
	complete := board.Forever
	for _, source := range s.options.Sources {
		until, err := source.CompleteUntil(ctx)
		if err != nil {
			s.log.WarnContext(ctx, "no period is finalized until a source catches up", "error", err)
		}
		if err != nil || until.IsZero() {
			return board.Always
		}
		complete = min(complete, event.InstantOf(until))
	}
	return complete
}

// commit writes under the lease's fence, and has every instance take note.
func (p *pass) commit(ctx context.Context, write func(context.Context, store.Tables) error) error {
	return p.append(ctx, func(ctx context.Context, tx store.Tables) ([]event.Event, error) {
		return []event.Event{projection.Notice(p.RefreshedAt)}, write(ctx, tx)
	})
}

func (p *pass) commitQuietly(ctx context.Context, write func(context.Context, store.Tables) error) error {
	return p.append(ctx, func(ctx context.Context, tx store.Tables) ([]event.Event, error) { return nil, write(ctx, tx) })
}

func (p *pass) append(ctx context.Context, decide func(context.Context, store.Tables) ([]event.Event, error)) error {
	_, err := p.projector.Commit(ctx, func(ctx context.Context, tx store.Tables, v *projection.View) ([]event.Event, error) {
		if v != p.view {
			return nil, errOvertaken
		}
		if err := p.fence(ctx, tx); err != nil {
			return nil, err
		}
		return decide(ctx, tx)
	})
	return err
}

// unchanged fails, inside a commit, if a board's rules or hold are no longer b's.
func (p *pass) unchanged(b *board.Board) error {
	if now := p.view.Board(b.Slug); now == nil || now.Version != b.Version || now.Hold != b.Hold {
		return errOvertaken
	}
	return nil
}
