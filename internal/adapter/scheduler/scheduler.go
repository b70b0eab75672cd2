// Package scheduler ticks the service's periodic jobs. Each job works out from the
// database whether it is due, so a missed tick, or one on every instance, does no harm.
package scheduler

import (
	"context"
	"time"

	"github.com/robfig/cron/v3"

	"leaderboard/internal/app/supervise"
)

// Job is work to run at an interval of whole seconds.
type Job struct {
	Every time.Duration
	Tick  func(context.Context)
}

// Run ticks jobs until ctx ends, and returns once none is running.
func Run(ctx context.Context, jobs ...Job) {
	ticker := cron.New(cron.WithLogger(cron.DiscardLogger), cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger)))
	for _, job := range jobs {
		// A job that panics runs again at its next tick.
		ticker.Schedule(cron.Every(job.Every), cron.FuncJob(func() { _ = supervise.Do(func() { job.Tick(ctx) }) }))
	}
	ticker.Start()
	<-ctx.Done()
	<-ticker.Stop().Done()
}
