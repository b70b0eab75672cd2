package projection

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"

	"leaderboard/internal/app/supervise"
)

// buildTimeout ends a build whose database has stopped answering.
const buildTimeout = 30 * time.Minute

// once shares one run of work among callers. A caller may give up waiting; the
// work goes on for the others.
func once(ctx context.Context, group *singleflight.Group, key string, work func(context.Context) (*Past, error)) (*Past, error) {
	done := group.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), buildTimeout)
		defer cancel()
		var past *Past
		err := supervise.Call(func() (err error) { past, err = work(ctx); return err })
		return past, err
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-done:
		past, _ := result.Val.(*Past)
		return past, result.Err
	}
}
