package refresh

import (
	"context"
	"errors"
	"slices"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// retryAfter spaces the scheduled attempts that follow a failure.
const retryAfter = 5 * time.Second

// Tick refreshes if a refresh is due and no other instance is at it. One
// goroutine calls it.
func (s *Service) Tick(ctx context.Context) {
	v, err := s.projector.View()
	if err != nil || time.Since(s.failedAt) < retryAfter || !due(v, s.now().Add(-s.deference(v))) {
		return
	}
	err = s.exclusively(ctx, func(ctx context.Context, p *pass) error {
		if !due(p.view, p.RefreshedAt) {
			return nil
		}
		return p.refresh(ctx)
	})
	if err != nil && !errors.Is(err, store.ErrLeaseHeld) && ctx.Err() == nil {
		s.failedAt = time.Now()
		s.log.ErrorContext(ctx, "the refresh failed and will be tried again", "error", err)
	}
}

// deference holds back an instance that cannot pull the boards' figures, so that
// it takes a turn only when no instance that can has.
func (s *Service) deference(v *projection.View) time.Duration {
	if s.options.Figures == nil && slices.ContainsFunc(v.CurrentBoards(), func(b *board.Board) bool { return b.Source != "" }) {
		return 20 * time.Second
	}
	return 0
}

// due reports whether the interval has passed, or a period has ended, since the
// latest refresh.
func due(v *projection.View, now time.Time) bool {
	shelf, boards := v.CurrentShelf(), v.CurrentBoards()
	last := shelf.RefreshedAt
	if last.IsZero() {
		last = boards[0].Since.Time()
	}
	for _, b := range boards {
		if end := b.PeriodAt(event.InstantOf(last)).End; end > event.InstantOf(last) && end <= event.InstantOf(now) {
			return true
		}
	}
	return now.Sub(last).Abs() >= shelf.Config.RefreshInterval()
}
