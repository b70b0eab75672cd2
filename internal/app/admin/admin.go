// Package admin makes admins' changes. Each is one transaction under the
// log's lock, holding the change, its audit row and the entry that tells every
// instance, so concurrent admins lose nothing and no change goes unrecorded.
package admin

import (
	"context"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/virtual"
)

// Service changes boards, the config, virtual accounts and members on behalf of
// an actor, the subject of their token.
type Service struct {
	Projector *projection.Projector
	// Accounts is for reads. Changes use their transaction's repositories.
	Accounts virtual.Repository
	Database store.Database
	Now      func() time.Time
	// SyncCaches, if set, updates the caches outside the database after a member
	// is hidden, shown or erased.
	SyncCaches func(context.Context)
}

// change is one transaction, with the log entries and the audit entry that it will save.
type change struct {
	tx      store.Tables
	state   *projection.Snapshot
	now     time.Time
	entries []event.Event
	audit   auditEntry
	// withdraws says that reader instances need a new copy.
	withdraws bool
}

func (s *Service) newChange(tx store.Tables, state *projection.Snapshot) *change {
	return &change{tx: tx, state: state, now: s.Now().UTC()}
}

// withdraw stops reader instances from serving what is older than the change. They
// get the new data before its commit returns.
func (c *change) withdraw(ctx context.Context) error {
	c.withdraws = true
	return store.Withdraw(ctx, c.tx.Cursors, c.state.Position()+1)
}

func (c *change) appendToLog(e event.Event) {
	e.At = event.InstantOf(c.now)
	c.entries = append(c.entries, e)
}

// commit runs work in a transaction. An error from work saves nothing.
func (s *Service) commit(ctx context.Context, actor event.MemberID, action, target string, work func(context.Context, *change) error) error {
	var c *change
	_, err := s.Projector.Commit(ctx, func(ctx context.Context, tx store.Tables, state *projection.Snapshot) ([]event.Event, error) {
		c = s.newChange(tx, state)
		c.audit = auditEntry{actor: actor, action: action, target: target}
		if err := work(ctx, c); err != nil {
			return nil, err
		}
		return append(c.entries, projection.Notice(c.now)), c.audit.save(ctx, tx.Audit, s.Now())
	})
	if err == nil && c.withdraws && s.SyncCaches != nil {
		s.SyncCaches(ctx)
	}
	return err
}
