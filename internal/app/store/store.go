// Package store declares what the use cases need of a database.
//
// There is one lock. Every transaction that changes anything holds it until it
// commits, so log and outbox positions follow commit order and a reader that
// has seen a position has seen all before it.
package store

import (
	"context"
	"errors"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/virtual"
)

var (
	// ErrDiverged says that the log lacks an entry it once had, as after a
	// restore or a failover.
	ErrDiverged = errors.New("the log no longer holds what this instance has read")
	// ErrContended says that an append stored nothing, because the log has grown
	// or an id is taken. The caller should catch up, look the ids up and retry.
	ErrContended = errors.New("the log has moved on, or knows one of the ids")
	// ErrUnreachable wraps a failure to talk to the database.
	ErrUnreachable = errors.New("the database is unavailable")
)

// ErrStatementFailed wraps the cause of a statement that failed though the
// database was reached, as on a full disk. An operator has to act, so it is
// logged as an error. It also matches ErrUnreachable, because a caller can only
// try again later.
var ErrStatementFailed error = statementFailed{}

type statementFailed struct{}

func (statementFailed) Error() string { return "a database statement failed" }

func (statementFailed) Unwrap() error { return ErrUnreachable }

// Database is Postgres or SQLite.
type Database interface {
	MemberIndex
	// Tables works outside any transaction.
	Tables() Tables
	// Locked runs work in a transaction that holds the lock. An error from work
	// saves nothing.
	Locked(ctx context.Context, work func(Tables) error) error
	// TryAppend appends in one step, provided that the log still ends at after
	// and knows none of the ids. Otherwise it fails with ErrContended.
	TryAppend(ctx context.Context, after Mark, events []event.Event) (Mark, error)
	// Scrub removes the remains of deleted rows from the database's files.
	Scrub(ctx context.Context) error
}

// Tables is every repository, inside one transaction or outside any.
type Tables struct {
	Log         Log
	Profiles    Profiles
	Erasures    Erasures
	Checkpoints Checkpoints
	Config      board.ConfigRepository
	Accounts    virtual.Repository
	Rankings    ranking.Repository
	Outbox      Outbox
	Audit       Audit
	Rejected    Rejected
	Cursors     Cursors
	Leases      Leases
	Uptime      Uptime
	Chains      Chains
}

// Page is a part of a list.
type Page struct {
	Offset, Limit int
	// After, unless it is nil, starts the page after the item that has or had this key.
	After *SortKey
}

// SortKey is where an item stands in its list. Each list says which parts it uses.
type SortKey struct {
	Number int64
	Text   string
}
