package supervise_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"

	"leaderboard/internal/app/supervise"
)

func TestAPanicInAGroupIsCountedAndEndsItsContext(t *testing.T) {
	before := supervise.Panics()
	group, ctx := supervise.WithContext(t.Context())
	group.Run(func() { <-ctx.Done() })
	group.Run(func() { panic("broken") })
	if err := group.Wait(); !errors.Is(err, supervise.ErrPanic) || supervise.Panics() != before+1 {
		t.Errorf("Wait gave %v, after %d panics", err, supervise.Panics()-before)
	}
}

func TestWorkIsRestartedOnlyAfterAPanic(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runs, failure := 0, errors.New("failed")
		err := supervise.Restart(t.Context(), func(context.Context) error {
			runs++
			if runs < 3 {
				panic("broken")
			}
			return failure
		})
		if !errors.Is(err, failure) || runs != 3 {
			t.Errorf("ended with %v after %d runs", err, runs)
		}
	})
}
