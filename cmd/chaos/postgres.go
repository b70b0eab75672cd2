package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

// ask returns the one value of a query, over a connection that no fault has cut.
func ask[T string | bool | int](ctx context.Context, url, query string) (value T, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return value, err
	}
	err = conn.QueryRow(ctx, query).Scan(&value)
	return value, errors.Join(err, conn.Close(ctx))
}

// trap takes a lock that lies in the path of some work, calls provoke, and freezes
// the instance that runs into the lock. That instance is then known to be in the
// middle of that work, and its statement goes through when trap returns.
func (r *round) trap(ctx context.Context, lock string, provoke func() error) (*node, error) {
	conn, err := pgx.Connect(ctx, r.database)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "BEGIN; "+lock); err != nil {
		return nil, err
	}
	if err := provoke(); err != nil {
		return nil, err
	}
	var caught *node
	err = eventually(ctx, "an instance to run into "+lock, func() error {
		name, err := ask[string](ctx, r.database, fmt.Sprintf(
			`SELECT application_name FROM pg_stat_activity WHERE %d = ANY(pg_blocking_pids(pid)) AND application_name LIKE 'full-%%'`, conn.PgConn().PID()))
		if err == nil {
			caught = r.site.full[slices.IndexFunc(r.site.full, func(n *node) bool { return n.name == name })]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return caught, caught.Pause()
}

const (
	writeTrap = `LOCK event_index IN SHARE MODE`
	// refreshTrap lies after the periods have been stored, and before their events.
	refreshTrap = `LOCK outbox IN SHARE MODE`
	// checkpointTrap lies after the new checkpoint is written, as the old one is deleted.
	checkpointTrap = `SELECT FROM checkpoint_parts FOR UPDATE`
	leaseTrap      = `SELECT FROM leases WHERE job = 'refresh' FOR UPDATE`
)

// byTraffic provokes nothing: the clients write and refresh by themselves.
func byTraffic() error { return nil }

func (r *round) killAt(ctx context.Context, lock string, provoke func() error) error {
	n, err := r.trap(ctx, lock, provoke)
	if err != nil {
		return err
	}
	return r.crash(ctx, n)
}

func (r *round) killWriting(ctx context.Context) error { return r.killAt(ctx, writeTrap, byTraffic) }

func (r *round) killRefreshing(ctx context.Context) error {
	return r.killAt(ctx, refreshTrap, byTraffic)
}

func (r *round) killCheckpointing(ctx context.Context) error {
	return r.killAt(ctx, checkpointTrap, pick(r.random, r.site.full).Interrupt)
}

// pauseHolder freezes an instance for which held is true, until the other has
// got past it by doing work.
func (r *round) pauseHolder(ctx context.Context, lock, held string, work func(other *node) error) error {
	var holder *node
	err := eventually(ctx, "a holder to pause", func() (err error) {
		if holder, err = r.trap(ctx, lock, byTraffic); err != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond) // for its statement to finish
		holds, err := ask[bool](ctx, r.database, fmt.Sprintf("SELECT EXISTS (%s) FROM (SELECT '%s' AS paused) AS holder", held, holder.name))
		if !holds {
			return errors.Join(errors.New("it had let go"), err, holder.Resume())
		}
		return nil
	})
	if err != nil {
		return err
	}
	other := r.site.full[1-slices.Index(r.site.full, holder)]
	return errors.Join(work(other), holder.Resume())
}

func (r *round) pauseWithLock(ctx context.Context) error {
	const held = `SELECT FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND granted AND application_name = paused`
	return r.pauseHolder(ctx, writeTrap, held, func(other *node) error {
		r.writeTo(ctx, other, invent(r.random, nil))
		return nil
	})
}

func (r *round) pauseWithLease(ctx context.Context) error {
	const held = `SELECT FROM leases WHERE job = 'refresh' AND expires_at > extract(epoch FROM now()) * 1000`
	return r.pauseHolder(ctx, leaseTrap, held, func(other *node) error { return other.refresh(ctx) })
}

// restartPostgres shuts down cleanly or crashes, as the seed has it.
func (r *round) restartPostgres(ctx context.Context) error {
	end := []func() error{r.postgres.Stop, r.postgres.Kill}[r.random.IntN(2)]
	if err := errors.Join(end(), r.awaitReadOnly(ctx, true)); err != nil {
		return err
	}
	r.linger(150 * time.Millisecond)
	return r.postgres.Start(ctx)
}

func (r *round) cutConnections(ctx context.Context) error {
	for range 3 {
		_, err := ask[int](ctx, r.database, `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid()`)
		if err != nil {
			return err
		}
		r.linger(40 * time.Millisecond)
	}
	return nil
}

// fillPostgres restarts the server, which panics when it cannot write its WAL.
func (r *round) fillPostgres(ctx context.Context) error {
	if _, err := r.postgres.FillDisk(); err != nil {
		return err
	}
	return errors.Join(r.awaitReadOnly(ctx, true), r.postgres.Kill(), r.postgres.Start(ctx))
}

// restorePostgres puts a backup in place under the running instances. Half of the
// time one of them sleeps until the new log is longer than the one it knows, so
// that positions alone cannot tell it of the restore.
func (r *round) restorePostgres(ctx context.Context) error {
	other, err := r.postgres.Backup(ctx, r.database)
	if err != nil {
		return err
	}
	r.abandoned = r.site.history.fork()
	if err := r.site.history.follow(ctx, postgresAt(other)); err != nil {
		return fmt.Errorf("read the backup: %w", err)
	}
	r.backupEnd = r.site.history.length()
	r.linger(300 * time.Millisecond)
	asleep := r.random.IntN(2)
	sleeper, awake, oversleeps := r.site.full[asleep], r.site.full[1-asleep], r.random.IntN(2) == 0
	if oversleeps {
		err = sleeper.Pause()
	}
	if err := errors.Join(err, r.postgres.Swap(ctx, r.database, other), r.abandoned.follow(ctx, postgresAt(other))); err != nil {
		return err
	}
	for position := int64(0); oversleeps && position <= r.abandoned.length() && ctx.Err() == nil; {
		position = r.writeTo(ctx, awake, invent(r.random, nil))
	}
	return errors.Join(sleeper.Resume(), r.postgres.DropDatabase(ctx, other))
}
