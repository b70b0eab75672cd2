package scheduler

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/robfig/cron/v3"
)

// plannedAhead is a schedule of each second, whose first tick is planned by a clock
// that is an hour ahead.
type plannedAhead struct{ corrected atomic.Bool }

func (s *plannedAhead) Next(now time.Time) time.Time {
	if !s.corrected.Swap(true) {
		now = now.Add(time.Hour)
	}
	return cron.Every(time.Second).Next(now)
}

func TestAJobGoesOnAfterTheClockIsSetBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 4500*time.Millisecond)
		defer cancel()
		var ticks atomic.Int32
		ticker := cron.New()
		ticker.Schedule(&plannedAhead{}, cron.FuncJob(func() { ticks.Add(1) }))
		run(ctx, ticker)
		if ticks.Load() != 3 {
			t.Errorf("it ran %d times, want 3", ticks.Load())
		}
	})
}
