package store

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"leaderboard/internal/app/supervise"
)

// Leases lets one instance at a time do a job. Leases run on the database's clock.
// When that is stepped, a lease ends early, which its fence makes safe, and never
// much later than it should.
type Leases interface {
	// Take gives holder the lease for ttl, unless another holder's is still running.
	Take(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error)
	// Keep extends the lease by ttl from now, if no one else has taken it since.
	Keep(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error)
	// Release ends the lease, if no one else has taken it since.
	Release(ctx context.Context, job string, holder int64) error
}

var (
	// ErrLeaseHeld says that another instance is doing the job.
	ErrLeaseHeld = errors.New("another instance holds the lease")
	// ErrLeaseLost says that another instance has taken the job over.
	ErrLeaseLost = errors.New("another instance has taken the lease")
)

const leaseTTL = 8 * time.Second

// Fence fails with ErrLeaseLost once another instance has taken the lease. A
// holder calls it in each transaction, so a stalled one cannot write late.
type Fence func(ctx context.Context, tx Tables) error

// WithLease runs work while holding a job's lease, or fails with ErrLeaseHeld.
// Work's context ends if the lease is lost.
func WithLease(ctx context.Context, leases Leases, job string, work func(context.Context, Fence) error) error {
	holder := rand.Int64()
	taken, err := leases.Take(ctx, job, holder, leaseTTL)
	if err != nil {
		return err
	}
	if !taken {
		return ErrLeaseHeld
	}
	fence := func(ctx context.Context, tx Tables) error {
		kept, err := tx.Leases.Keep(ctx, job, holder, leaseTTL)
		if err == nil && !kept {
			return ErrLeaseLost
		}
		return err
	}

	held, cancel := context.WithCancelCause(ctx)
	var renewing supervise.Group
	renewing.Run(func() {
		defer cancel(ErrLeaseLost) // also after a panic
		for supervise.Sleep(held, leaseTTL/4) {
			if err := fence(held, Tables{Leases: leases}); errors.Is(err, ErrLeaseLost) {
				return
			}
		}
	})
	defer func() {
		cancel(nil)
		_ = renewing.Wait()
		release, done := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer done()
		_ = leases.Release(release, job, holder) // otherwise it runs out by itself
	}()
	return work(held, fence)
}
