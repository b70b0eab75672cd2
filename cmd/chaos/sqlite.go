package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// walWriteLock is the byte of SQLite's -shm file that a writer locks for the
// length of its transaction.
const walWriteLock = 120

var errMissed = errors.New("the instance was not caught in a transaction")

// pauseInTransaction calls trigger, and pauses the instance inside a write transaction.
// It spins, because one lasts less than a millisecond.
func pauseInTransaction(n *instance, trigger func() error) error {
	index, err := os.Open(filepath.Join(n.Disk(), "leaderboard.db-shm"))
	if err != nil {
		return err
	}
	defer index.Close()
	writing := func() bool {
		lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: walWriteLock, Len: 1}
		return syscall.FcntlFlock(index.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
	}
	err = trigger()
	for start := time.Now(); err == nil && time.Since(start) < time.Second; {
		select {
		case <-n.Exited():
			return errMissed
		default:
		}
		if writing() {
			err = n.Pause()
			if err == nil && writing() {
				return nil
			}
			err = errors.Join(err, n.Resume())
		}
	}
	return cmp.Or(err, errMissed)
}

// crashSQLite repeats attempt, and the crash after it, until one has caught
// the instance in a transaction.
func (r *round) crashSQLite(ctx context.Context, attempt func(*instance) error) error {
	n := r.deployment.full[0]
	for start := time.Now(); ; {
		outcome := attempt(n)
		if err := r.crash(ctx, n); err != nil {
			return err
		}
		if !errors.Is(outcome, errMissed) || time.Since(start) > timeout {
			return outcome
		}
		r.letTrafficRun(3 * writeEvery) // so that there is something to save again
	}
}

func (r *round) killSQLiteWriting(ctx context.Context) error {
	return r.crashSQLite(ctx, func(n *instance) error { return pauseInTransaction(n, byTraffic) })
}

// killSQLiteCheckpointing stops the writers, so that the only transaction is the checkpoint.
func (r *round) killSQLiteCheckpointing(ctx context.Context) error {
	return r.crashSQLite(ctx, func(n *instance) error {
		return r.withoutWrites(func() error { return pauseInTransaction(n, n.Interrupt) })
	})
}

// killSQLiteRefreshing waits a moment, so that the transaction that it catches is
// not the one that takes the lease.
func (r *round) killSQLiteRefreshing(ctx context.Context) error {
	return r.crashSQLite(ctx, func(n *instance) error {
		return r.withoutWrites(func() error {
			return pauseInTransaction(n, func() error {
				r.clients.Go(func() { _ = n.refresh(ctx) }) // it is cut short
				time.Sleep(time.Millisecond)
				return nil
			})
		})
	})
}

// fillSQLite restarts the instance first, since a write-ahead log that has grown
// before takes writes without needing space.
func (r *round) fillSQLite(ctx context.Context) error {
	n := r.deployment.full[0]
	if err := errors.Join(n.Stop(), n.Start(ctx)); err != nil {
		return err
	}
	free, err := n.FillDisk()
	if err == nil {
		err = r.awaitReadOnly(ctx, false)
	}
	if err != nil {
		return err
	}
	r.letTrafficRun(100 * time.Millisecond)
	return free()
}
