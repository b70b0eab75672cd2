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

// freezeWriting calls provoke, and freezes the instance inside a write transaction.
// It spins, because one lasts less than a millisecond.
func freezeWriting(n *node, provoke func() error) error {
	index, err := os.Open(filepath.Join(n.Disk(), "leaderboard.db-shm"))
	if err != nil {
		return err
	}
	defer index.Close()
	writing := func() bool {
		lock := syscall.Flock_t{Type: syscall.F_WRLCK, Start: walWriteLock, Len: 1}
		return syscall.FcntlFlock(index.Fd(), syscall.F_GETLK, &lock) == nil && lock.Type != syscall.F_UNLCK
	}
	err = provoke()
	for start := time.Now(); err == nil && time.Since(start) < time.Second; {
		select {
		case <-n.Exited():
			return errMissed
		default:
		}
		if writing() {
			if err = n.Pause(); err == nil && writing() {
				return nil
			}
			err = errors.Join(err, n.Resume())
		}
	}
	return cmp.Or(err, errMissed)
}

// crashSolo repeats attempt, and the crash after it, until one has hit its mark.
func (r *round) crashSolo(ctx context.Context, attempt func(*node) error) error {
	n := r.site.full[0]
	for start := time.Now(); ; {
		outcome := attempt(n)
		if err := r.crash(ctx, n); err != nil {
			return err
		}
		if !errors.Is(outcome, errMissed) || time.Since(start) > patience {
			return outcome
		}
		r.linger(3 * writeEvery) // so that there is something to save again
	}
}

func (r *round) killSoloWriting(ctx context.Context) error {
	return r.crashSolo(ctx, func(n *node) error { return freezeWriting(n, byTraffic) })
}

// With the writers silent, the only transactions are those of the work provoked.

func (r *round) killSoloCheckpointing(ctx context.Context) error {
	return r.crashSolo(ctx, func(n *node) error {
		return r.quietly(func() error { return freezeWriting(n, n.Interrupt) })
	})
}

// killSoloRefreshing waits a moment, to aim past the taking of the lease.
func (r *round) killSoloRefreshing(ctx context.Context) error {
	return r.crashSolo(ctx, func(n *node) error {
		return r.quietly(func() error {
			return freezeWriting(n, func() error {
				r.clients.Go(func() { _ = n.refresh(ctx) }) // it is cut short
				time.Sleep(time.Millisecond)
				return nil
			})
		})
	})
}

// fillSolo restarts the instance first, since a write-ahead log that has grown
// before takes writes without needing space.
func (r *round) fillSolo(ctx context.Context) error {
	n := r.site.full[0]
	if err := errors.Join(n.Stop(), n.start(ctx)); err != nil {
		return err
	}
	free, err := n.FillDisk()
	if err == nil {
		err = r.awaitReadOnly(ctx, false)
	}
	if err != nil {
		return err
	}
	r.linger(100 * time.Millisecond)
	return free()
}
