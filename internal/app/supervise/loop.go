package supervise

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"time"
)

const (
	// logGap is the least time between two lines about one run of failures. An
	// error's text may differ at each attempt, as when it names a local port.
	logGap = 10 * time.Second
	// healthyAfter is how long a step must last for its failure to start a new
	// run. Some steps return only when they fail.
	healthyAfter = time.Minute
)

// Loop repeats a worker's step, and outlasts its failures.
type Loop struct {
	Log *slog.Logger
	// Failure is logged at Level, with the error, once for each run of equal
	// failures. If it is empty, the loop logs nothing.
	Failure string
	Level   slog.Level
	// Recovery is logged at the first success after a failure. It has a default.
	Recovery string
	// Every is the pause after a success, and RetryAfter after an error or a panic.
	Every, RetryAfter time.Duration
	// Expected is an error that is retried without being logged, such as a lease
	// that another instance holds.
	Expected error
}

// Run runs step at once, and again and again until ctx ends.
func (l Loop) Run(ctx context.Context, step func(context.Context) error) {
	var logged error // nil unless the last step failed
	var loggedAt time.Time
	for pause := time.Duration(0); Sleep(ctx, pause); {
		start := time.Now()
		err := Call(func() error { return step(ctx) })
		pause = l.RetryAfter
		if err == nil {
			pause = l.Every
		}
		switch {
		case l.Failure == "" || ctx.Err() != nil:
		case err == nil && logged != nil:
			l.Log.InfoContext(ctx, cmp.Or(l.Recovery, "recovered"), "from", l.Failure)
			logged = nil
		case err == nil || errors.Is(err, l.Expected):
		case logged == nil, time.Since(start) >= healthyAfter, err.Error() != logged.Error() && time.Since(loggedAt) >= logGap:
			l.Log.Log(ctx, l.Level, l.Failure, "error", err)
			logged, loggedAt = err, time.Now()
		}
	}
}

// Sleep waits for d, and reports whether ctx is still alive.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
	}
	return ctx.Err() == nil
}
