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

const (
	// retryAfter spaces the scheduled attempts that follow a failure.
	retryAfter = 5 * time.Second
	// maxSkew is how far another instance's clock may be ahead without being wrong.
	maxSkew = time.Minute
)

// Tick refreshes if a refresh is due and no other instance is at it. One
// goroutine calls it.
func (s *Service) Tick(ctx context.Context) {
	isDue, notReady := projection.Get(s.Projector, func(state *projection.Snapshot) (bool, error) {
		return due(state, s.Uptime.Clock.Now().Add(-s.delay(state))), nil
	})
	if notReady != nil || !isDue || time.Since(s.failedAt) < retryAfter {
		return
	}
	err := s.tryPass(ctx, func(ctx context.Context, p *pass) error {
		if !due(p.state, p.RefreshedAt) {
			return nil
		}
		return p.refresh(ctx)
	})
	if err != nil && !errors.Is(err, store.ErrLeaseHeld) && ctx.Err() == nil {
		s.failedAt = time.Now()
		s.Logger.ErrorContext(ctx, "the refresh failed and will be tried again", "error", err)
	}
}

// delay holds back an instance that cannot pull the boards' figures, so that
// it takes a turn only when no instance that can has.
func (s *Service) delay(state *projection.Snapshot) time.Duration {
	if s.Figures == nil && slices.ContainsFunc(state.Boards(), func(b *board.Board) bool { return b.Source != "" }) {
		return 20 * time.Second
	}
	return 0
}

// due reports whether the interval has passed, or a period has ended, since the
// latest refresh. One that is dated ahead was made by a wrong clock, and does not count.
func due(state *projection.Snapshot, now time.Time) bool {
	boards := state.Boards()
	last := state.Tables.RefreshedAt
	if last.IsZero() {
		last = boards[0].Since.Time()
	}
	for _, b := range boards {
		if end := b.PeriodAt(event.InstantOf(last)).End; end > event.InstantOf(last) && end <= event.InstantOf(now) {
			return true
		}
	}
	return now.Sub(last) >= state.Tables.Config.RefreshInterval() || last.Sub(now) >= maxSkew
}
