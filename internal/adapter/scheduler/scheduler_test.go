package scheduler_test

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"leaderboard/internal/adapter/scheduler"
)

func TestAJobOutlivesItsPanicsNeverOverlapsAndEndsBeforeRunReturns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3500*time.Millisecond)
		defer cancel()
		var panicked, started, ended atomic.Int32
		scheduler.Run(ctx,
			scheduler.Job{Every: time.Second, Tick: func(context.Context) { panicked.Add(1); panic("broken") }},
			scheduler.Job{Every: time.Second, Tick: func(context.Context) { started.Add(1); time.Sleep(time.Minute); ended.Add(1) }},
		)
		if panicked.Load() != 3 || started.Load() != 1 || ended.Load() != 1 {
			t.Errorf("one job ran %d times; the slow one began %d times and ended %d", panicked.Load(), started.Load(), ended.Load())
		}
	})
}
