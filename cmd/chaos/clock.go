package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver"
)

const (
	// stepAhead passes a contest's end, and stays within the day that the clients read.
	stepAhead = 6 * time.Hour
	// stepBack is as far as the clients' events may lie in the future, and be taken.
	stepBack = -9 * time.Minute
	contest  = "/boards/contest"
)

// stepClocks sets the wall clocks of the deployment's instances off by a duration.
func (r *round) stepClocks(by time.Duration) error {
	path := r.deployment.clockFile
	return errors.Join(os.WriteFile(path+".new", []byte(by.String()), 0o600), os.Rename(path+".new", path))
}

// withContest runs work beside a season that ends halfway to stepAhead.
func (r *round) withContest(ctx context.Context, grace string, work func() error) error {
	n, now := r.deployment.full[0], time.Now()
	err := n.DefineBoard(ctx, "contest", fmt.Sprintf(`{"formula":"sum","window":"season","startAt":%q,"endAt":%q,"grace":%q}`,
		now.Add(-time.Hour).Format(time.RFC3339), now.Add(stepAhead/2).Format(time.RFC3339), grace))
	if err == nil {
		err = work()
	}
	if err != nil {
		return err
	}
	return n.Within(timeout).Call(ctx, http.MethodDelete, contest+"?discardFinal=true", nil).Err
}

// refreshContest has every full instance refresh, and fails unless the contest is
// then finalized, or not, as wanted.
func (r *round) refreshContest(ctx context.Context, wantFinal bool) error {
	for _, n := range r.deployment.full {
		if err := n.refresh(ctx).Err; err != nil {
			return err
		}
	}
	stored, err := testkit.Decode[struct{ Periods []struct{ Status string } }](r.deployment.full[0].Get(ctx, contest+"/periods"))
	if final := len(stored.Periods) > 0 && stored.Periods[0].Status == "FINALIZED"; err == nil && final != wantFinal {
		return fmt.Errorf("the contest is %+v; want finalized to be %t", stored.Periods, wantFinal)
	}
	return err
}

// checkRefreshTime fails unless every full instance dates a refresh by the true time.
func (r *round) checkRefreshTime(ctx context.Context) error {
	for _, n := range r.deployment.full {
		done, err := testkit.Decode[struct{ RefreshedAt time.Time }](n.refresh(ctx))
		if err != nil {
			return err
		}
		if time.Since(done.RefreshedAt).Abs() > timeout {
			return fmt.Errorf("%s dated a refresh %s", n.name, done.RefreshedAt)
		}
	}
	return nil
}

// stepClocksTwice steps ahead and back, in either order, past the end of a contest with no grace.
func (r *round) stepClocksTwice(ctx context.Context) error {
	steps := []time.Duration{stepAhead, stepBack}
	r.random.Shuffle(len(steps), func(i, j int) { steps[i], steps[j] = steps[j], steps[i] })
	return r.withContest(ctx, "0s", func() error {
		for _, by := range append(steps, 0) {
			err := r.stepClocks(by)
			r.letTrafficRun(200 * time.Millisecond)
			if err := errors.Join(err, r.refreshContest(ctx, false), r.checkRefreshTime(ctx)); err != nil {
				return err
			}
		}
		return nil
	})
}

// stepDatabaseClock moves the end of every lease, which is all that the service
// sees of the database's clock. The refresh lease is left to a holder that is gone.
func (r *round) stepDatabaseClock(ctx context.Context) error {
	for _, by := range []time.Duration{-time.Hour, time.Hour} {
		err := localserver.Exec(ctx, r.DatabaseURL, fmt.Sprintf(`UPDATE leases SET expires_at = extract(epoch FROM now()) * 1000 - (%d),
			holder = CASE job WHEN 'refresh' THEN 0 ELSE holder END`, by.Milliseconds()))
		if err := errors.Join(err, r.checkRefreshTime(ctx)); err != nil {
			return err
		}
	}
	return nil
}

// restartAt stops every full instance, and starts them with their clocks off by a duration.
func (r *round) restartAt(ctx context.Context, by time.Duration) (err error) {
	for _, n := range r.deployment.full {
		err = errors.Join(err, n.Stop())
	}
	err = errors.Join(err, r.stepClocks(by))
	r.letTrafficRun(200 * time.Millisecond)
	for _, n := range r.deployment.full {
		err = errors.Join(err, n.Start(ctx))
	}
	return err
}

// longOutage keeps the service down, by its clocks, for hours after a contest's end
// and grace. The contest must wait, and be finalized once its grace is cut to the
// time that the service has been up.
func (r *round) longOutage(ctx context.Context) error {
	return r.withContest(ctx, "1h", func() error {
		if err := errors.Join(r.restartAt(ctx, stepAhead), r.refreshContest(ctx, false)); err != nil {
			return err
		}
		return errors.Join(
			r.deployment.full[0].DefineBoard(ctx, "contest", `{"grace":"1s"}`),
			testkit.Eventually(ctx, timeout, "the grace to pass", func() error { return r.refreshContest(ctx, true) }),
			r.restartAt(ctx, 0))
	})
}
