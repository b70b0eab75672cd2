// Package mirror keeps a copy of the current boards in Redis, and answers reads
// from it on instances that hold no boards of their own.
//
// The copy is a manifest and the row sets it names. A row set is a set of rows split
// into shards by id, and every shard carries the row set's version. A shard changes
// atomically and its version only goes up, so a reader that finds each shard
// still at the manifest's version has read one published state, whole. Otherwise
// it tries again or gives up; it never takes a missing row for "unranked".
//
// A ranking's order is a tree of pages, which are rows too. A page never changes
// under its id, so readers cache pages, across publications.
//
// A Publisher plans a publication from a snapshot (publication.go) and sends it (send.go).
// A Reader answers each request through a view of one edition (view.go), and without
// Redis from the rankings in the database (stored.go).
package mirror

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/domain/board"
)

// ErrMoved says that a shard or the manifest is missing or at another version.
var ErrMoved = errors.New("the copy is not at the version expected")

// RowSet names one version of a set of rows.
type RowSet struct {
	// Name is what the row set's keys start with.
	Name string
	// Generation is drawn anew each time the row set is written from nothing.
	Generation int64
	Version    int64
	Shards     int
	TTL        time.Duration
}

// Row is an absolute value, so writing it twice does no harm. An empty Value deletes it.
type Row struct{ ID, Value string }

// Lookup asks for a row. Its Value stays empty if there is none.
type Lookup struct {
	RowSet *RowSet
	ID     string
	// Immutable says that the row must be there, and is the same at any version that has it.
	Immutable bool
	Value     string
}

// Store is where the mirror is kept. Each install has its own manifest and list
// of row sets; the row sets themselves are kept apart by their generations.
type Store interface {
	// Shards is how many a new row set should have.
	Shards() int
	// Installs lists those that have a manifest.
	Installs(ctx context.Context) ([]Install, error)
	// Manifest returns the serial, 0 if there is none, and the manifest itself
	// unless the serial is known.
	Manifest(ctx context.Context, install Install, known int64) (serial int64, encoded []byte, err error)
	// Announce replaces the manifest, or fails with ErrMoved if it is not at from.
	Announce(ctx context.Context, install Install, from, serial int64, encoded []byte) error
	// Write applies rows and takes every shard to the next version, or fails
	// with ErrMoved.
	Write(ctx context.Context, rowSet RowSet, rows []Row) error
	// Track notes row sets that are about to be written, and returns all that are
	// noted and not dropped. None can then be lost sight of, with profiles in it,
	// by a publisher that dies or a manifest that Redis loses.
	Track(ctx context.Context, install Install, rowSets []RowSet) ([]RowSet, error)
	// Renew restarts the lifetimes of the manifest and of row sets.
	Renew(ctx context.Context, install Install, rowSets []RowSet) error
	Drop(ctx context.Context, install Install, rowSets []RowSet) error
	// Read answers lookups and returns the manifest's serial. It fails with ErrMoved
	// if a row's shard is not at its version, or an immutable row is gone.
	Read(ctx context.Context, install Install, lookups []Lookup) (serial int64, err error)
	// Whole returns the row sets that have every shard, at their version.
	Whole(ctx context.Context, rowSets []RowSet) ([]RowSet, error)
}

// Lifetime is how long Redis keeps a period that no one renews.
func Lifetime(p board.Period) time.Duration {
	switch length := p.End.Time().Sub(p.Opens.Time()); {
	case length < 2*24*time.Hour:
		return 10 * time.Minute
	case length < 8*24*time.Hour:
		return 30 * time.Minute
	}
	return time.Hour
}

// Prefix is what the Redis keys of a period start with.
func Prefix(slug board.Slug, p board.Period) string {
	return "leaderboard:" + string(slug) + ":" + p.Key
}
