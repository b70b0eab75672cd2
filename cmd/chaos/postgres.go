package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver"

	"github.com/jackc/pgx/v5"
)

// queryValue returns the one value of a query, over a connection that no fault has cut.
func queryValue[T string | bool](ctx context.Context, url, sql string) (value T, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return value, err
	}
	err = conn.QueryRow(ctx, sql).Scan(&value)
	return value, errors.Join(err, conn.Close(ctx))
}

// pauseAtLock takes a lock that some work needs, calls trigger, and pauses the
// instance that waits for the lock. That instance is then known to be in the
// middle of the work, and its statement goes through when pauseAtLock returns.
func (r *round) pauseAtLock(ctx context.Context, lock string, trigger func() error) (*instance, error) {
	conn, err := pgx.Connect(ctx, r.DatabaseURL)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "BEGIN; "+lock); err != nil {
		return nil, err
	}
	if err := trigger(); err != nil {
		return nil, err
	}
	var caught *instance
	err = testkit.Eventually(ctx, timeout, "an instance to run into "+lock, func() error {
		name, err := queryValue[string](ctx, r.DatabaseURL, fmt.Sprintf(
			`SELECT application_name FROM pg_stat_activity WHERE %d = ANY(pg_blocking_pids(pid)) AND application_name LIKE 'full-%%'`, conn.PgConn().PID()))
		if err == nil {
			caught = r.deployment.full[slices.IndexFunc(r.deployment.full, func(n *instance) bool { return n.name == name })]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return caught, caught.Pause()
}

const (
	writeLock = `LOCK event_index IN SHARE MODE`
	// refreshLock is needed after the periods have been stored, and before their events.
	refreshLock = `LOCK outbox IN SHARE MODE`
	// checkpointLock is needed after the new checkpoint is written, as the old one is deleted.
	checkpointLock = `SELECT FROM checkpoint_parts FOR UPDATE`
	leaseLock      = `SELECT FROM leases WHERE job = 'refresh' FOR UPDATE`
)

// byTraffic triggers nothing: the clients write and refresh by themselves.
func byTraffic() error { return nil }

func (r *round) killAt(ctx context.Context, lock string, trigger func() error) error {
	n, err := r.pauseAtLock(ctx, lock, trigger)
	if err != nil {
		return err
	}
	return r.crash(ctx, n)
}

func (r *round) killWriting(ctx context.Context) error { return r.killAt(ctx, writeLock, byTraffic) }

func (r *round) killRefreshing(ctx context.Context) error {
	return r.killAt(ctx, refreshLock, byTraffic)
}

func (r *round) killCheckpointing(ctx context.Context) error {
	return r.killAt(ctx, checkpointLock, pick(r.random, r.deployment.full).Interrupt)
}

// pauseHolder freezes an instance for which held is true, until the other has
// got past it by doing work.
func (r *round) pauseHolder(ctx context.Context, lock, held string, work func(other *instance) error) error {
	var holder *instance
	err := testkit.Eventually(ctx, timeout, "a holder to pause", func() (err error) {
		holder, err = r.pauseAtLock(ctx, lock, byTraffic)
		if err != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond) // for its statement to finish
		holds, err := queryValue[bool](ctx, r.DatabaseURL, fmt.Sprintf("SELECT EXISTS (%s) FROM (SELECT '%s' AS paused) AS holder", held, holder.name))
		if !holds {
			return errors.Join(errors.New("it had released the lock"), err, holder.Resume())
		}
		return nil
	})
	if err != nil {
		return err
	}
	other := r.deployment.full[1-slices.Index(r.deployment.full, holder)]
	return errors.Join(work(other), holder.Resume())
}

func (r *round) pauseWithLock(ctx context.Context) error {
	const held = `SELECT FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND granted AND application_name = paused`
	return r.pauseHolder(ctx, writeLock, held, func(other *instance) error {
		r.writeTo(ctx, other, r.randomEvents(r.random, nil))
		return nil
	})
}

func (r *round) pauseWithLease(ctx context.Context) error {
	const held = `SELECT FROM leases WHERE job = 'refresh' AND expires_at > extract(epoch FROM now()) * 1000`
	return r.pauseHolder(ctx, leaseLock, held, func(other *instance) error { return other.refresh(ctx).Err })
}

// restartPostgres shuts down cleanly or crashes, at random.
func (r *round) restartPostgres(ctx context.Context) error {
	end := []func() error{r.Postgres.Stop, r.Postgres.Kill}[r.random.IntN(2)]
	if err := errors.Join(end(), r.awaitReadOnly(ctx, true)); err != nil {
		return err
	}
	r.letTrafficRun(150 * time.Millisecond)
	return r.Postgres.Start(ctx)
}

func (r *round) cutConnections(ctx context.Context) error {
	for range 3 {
		err := localserver.Exec(ctx, r.DatabaseURL, `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid()`)
		if err != nil {
			return err
		}
		r.letTrafficRun(40 * time.Millisecond)
	}
	// An instance finds out by failing one statement, which must not be one of the checks'.
	for _, n := range r.deployment.full {
		if err := testkit.Eventually(ctx, timeout, "a refresh", func() error { return n.refresh(ctx).Err }); err != nil {
			return err
		}
	}
	return nil
}

// fillPostgres restarts the server, which panics when it cannot write its WAL.
func (r *round) fillPostgres(ctx context.Context) error {
	if _, err := r.Postgres.FillDisk(); err != nil {
		return err
	}
	return errors.Join(r.awaitReadOnly(ctx, true), r.Postgres.Kill(), r.Postgres.Start(ctx))
}

// restorePostgres puts a backup in place under the running instances. Half of the
// time one of them is paused until the new log is longer than the one it knows, so
// that positions alone cannot tell it of the restore.
func (r *round) restorePostgres(ctx context.Context) error {
	other, err := r.Postgres.Backup(ctx, r.DatabaseURL)
	if err != nil {
		return err
	}
	r.replaced = r.deployment.stored.clone()
	if err := r.deployment.stored.follow(ctx, postgresAt(other)); err != nil {
		return fmt.Errorf("read the backup: %w", err)
	}
	r.backupEnd = r.deployment.stored.length()
	r.letTrafficRun(300 * time.Millisecond)
	i := r.random.IntN(2)
	paused, running, pause := r.deployment.full[i], r.deployment.full[1-i], r.random.IntN(2) == 0
	if pause {
		err = paused.Pause()
	}
	if err := errors.Join(err, r.Postgres.Swap(ctx, r.DatabaseURL, other), r.replaced.follow(ctx, postgresAt(other))); err != nil {
		return err
	}
	for position := int64(0); pause && position <= r.replaced.length() && ctx.Err() == nil; {
		position = r.writeTo(ctx, running, r.randomEvents(r.random, nil))
	}
	return errors.Join(paused.Resume(), r.Postgres.DropDatabase(ctx, other))
}
