package cli

import (
	"context"
	"sync"
	"time"

	"leaderboard/internal/adapter/httpapi"
	"leaderboard/internal/app/supervise"
)

// checkTimeout bounds a readiness probe and a scrape.
const checkTimeout = 750 * time.Millisecond

// readiness runs the checks side by side, so that one part that hangs does not
// make the probe itself time out.
func (in *instance) readiness(ctx context.Context) httpapi.Readiness {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	details := map[string]httpapi.Condition{"redis": httpapi.Disabled, "kafka": httpapi.Disabled}
	var checking sync.WaitGroup
	var mu sync.Mutex
	for name, check := range in.checks {
		checking.Go(func() {
			condition := httpapi.Up
			if supervise.Call(func() error { return check(ctx) }) != nil {
				condition = httpapi.Down
			}
			mu.Lock()
			defer mu.Unlock()
			details[name] = condition
		})
	}
	checking.Wait()
	return httpapi.Readiness{Ready: details["projection"] == httpapi.Up && !in.draining.Load(), Details: details}
}
