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
	ticker, oneAtATime := cron.New(cron.WithLogger(cron.DiscardLogger)), cron.SkipIfStillRunning(cron.DiscardLogger)
	for _, job := range jobs {
		// A job that panics runs again at its next tick.
		ticker.Schedule(cron.Every(job.Every), oneAtATime(cron.FuncJob(func() { _ = supervise.Do(func() { job.Tick(ctx) }) })))
	}
	run(ctx, ticker)
}

// run schedules a job anew when its next tick lies further ahead than it can. Cron
// goes by the wall clock, so setting that back an hour would stop it for an hour.
func run(ctx context.Context, ticker *cron.Cron) {
	ticker.Start()
	for supervise.Sleep(ctx, time.Second) {
		for _, entry := range ticker.Entries() {
			if entry.Next.After(entry.Schedule.Next(time.Now())) {
				ticker.Remove(entry.ID)
				ticker.Schedule(entry.Schedule, entry.Job)
			}
		}
	}
	<-ticker.Stop().Done()
}
