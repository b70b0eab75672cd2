package supervise

import (
	"context"
	"time"

	"golang.org/x/sync/singleflight"
)

// sharedTimeout ends shared work whose database has stopped answering.
const sharedTimeout = 30 * time.Minute

// Shared runs work once for all who ask for it at the same time. The zero Shared
// is ready to use.
type Shared[T any] struct{ group singleflight.Group }

// Do returns the result of the run for a key. A caller may give up waiting; the
// work goes on for the others.
func (s *Shared[T]) Do(ctx context.Context, key string, work func(context.Context) (T, error)) (value T, err error) {
	done := s.group.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sharedTimeout)
		defer cancel()
		var result T
		err := Call(func() (err error) {
			result, err = work(ctx)
			return err
		})
		return result, err
	})
	select {
	case <-ctx.Done():
		return value, ctx.Err()
	case result := <-done:
		value, _ = result.Val.(T)
		return value, result.Err
	}
}
