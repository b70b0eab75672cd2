// Package scheduler ticks the service's periodic jobs. A tick only asks: each
// job works out from the database whether it is due, so a missed tick or a tick
// on every instance does no harm.
package scheduler

import (
	"context"
	"log/slog"
	"time"

	"github.com/robfig/cron/v3"
)

// Job is work to offer at an interval of whole seconds.
type Job struct {
	Every time.Duration
	Tick  func(context.Context)
}

// Run ticks jobs until ctx ends, and returns once none is running.
func Run(ctx context.Context, log *slog.Logger, jobs ...Job) {
	panics := cron.PrintfLogger(slog.NewLogLogger(log.Handler(), slog.LevelError))
	// In the other order, one panic would leave a job marked as running for good.
	ticker := cron.New(cron.WithLogger(panics), cron.WithChain(cron.SkipIfStillRunning(cron.DiscardLogger), cron.Recover(panics)))
	for _, job := range jobs {
		ticker.Schedule(cron.Every(job.Every), cron.FuncJob(func() { job.Tick(ctx) }))
	}
	ticker.Start()
	<-ctx.Done()
	<-ticker.Stop().Done()
}
