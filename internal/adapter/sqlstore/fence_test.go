package sqlstore_test

import (
	"context"
	"errors"
	"testing"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
)

func TestAHolderThatHasLostItsLeaseIsFencedAndSavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		// The write comes before the fence, so only the rollback keeps it out.
		write := func(fence store.Fence, value string) error {
			return db.Locked(t.Context(), func(tx store.Tables) error {
				return errors.Join(tx.Cursors.Set(t.Context(), "offset", value), fence(t.Context(), tx))
			})
		}
		var late, afterRelease error
		must(t, store.WithLease(t.Context(), db.Tables().Leases, "job", func(_ context.Context, stalled store.Fence) error {
			must(t, write(stalled, "first"))
			err := store.ErrLeaseHeld
			// The first holder may renew between these two steps.
			for errors.Is(err, store.ErrLeaseHeld) {
				must(t, db.Exec(t.Context(), `UPDATE leases SET expires_at = 0`))
				err = store.WithLease(t.Context(), db.Tables().Leases, "job", func(_ context.Context, current store.Fence) error {
					must(t, write(current, "second"))
					late = write(stalled, "late")
					return nil
				})
			}
			afterRelease = write(stalled, "later")
			return err
		}))
		if !errors.Is(late, store.ErrLeaseLost) || !errors.Is(afterRelease, store.ErrLeaseLost) {
			t.Errorf("beside the new holder: %v; after it: %v", late, afterRelease)
		}
		if offset, err := db.Tables().Cursors.Get(t.Context(), "offset"); offset != "second" || err != nil {
			t.Errorf("the offset is %q, %v", offset, err)
		}
	})
}

func TestWorkIsCancelledOnceItsLeaseIsTaken(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		err := store.WithLease(t.Context(), db.Tables().Leases, "job", func(ctx context.Context, _ store.Fence) error {
			must(t, db.Exec(t.Context(), `UPDATE leases SET holder = -1`))
			<-ctx.Done()
			return context.Cause(ctx)
		})
		if !errors.Is(err, store.ErrLeaseLost) {
			t.Errorf("the work ended with %v", err)
		}
	})
}
