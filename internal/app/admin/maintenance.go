package admin

import (
	"context"
	"encoding/json"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Maintenance runs other use cases for an admin, and adds each run to the audit trail.
type Maintenance struct {
	Refresher *refresh.Service
	Ingest    *ingest.Service
	// Locked is store.Database.Locked.
	Locked func(context.Context, func(store.Tables) error) error
	Now    func() time.Time
}

// audit returns the step that saves an entry in another use case's transaction.
func (m *Maintenance) audit(entry auditEntry) func(context.Context, store.Tables) error {
	return func(ctx context.Context, tx store.Tables) error { return entry.save(ctx, tx.Audit, m.Now()) }
}

// Refresh is audited first, since it has no one transaction for the entry to join.
func (m *Maintenance) Refresh(ctx context.Context, actor event.MemberID) (refresh.Outcome, error) {
	audit := m.audit(auditEntry{actor: actor, action: "refresh"})
	if err := m.Locked(ctx, func(tx store.Tables) error { return audit(ctx, tx) }); err != nil {
		return refresh.Outcome{}, err
	}
	return m.Refresher.Refresh(ctx)
}

// Rebuild computes the boards and stored periods again from the log.
func (m *Maintenance) Rebuild(ctx context.Context, actor event.MemberID) (refresh.Rebuilt, error) {
	return m.Refresher.Rebuild(ctx, m.audit(auditEntry{actor: actor, action: "rebuild"}))
}

// Revise stores a new revision of a finalized period, if it has changed.
func (m *Maintenance) Revise(ctx context.Context, actor event.MemberID, q refresh.Revising, reason string) (refresh.Revised, error) {
	type details struct {
		Reason        string      `json:"reason,omitempty"`
		Revision      int         `json:"revision"`
		Digest        string      `json:"digest"`
		OldPrizeTotal json.Number `json:"oldPrizeTotal"`
		PrizeTotal    json.Number `json:"prizeTotal"`
	}
	return m.Refresher.Revise(ctx, q, func(ctx context.Context, tx store.Tables, old, revised ranking.Record) error {
		entry := auditEntry{actor: actor, action: "period.revise", target: string(q.Board) + "/" + old.Period.Key}
		entry.details = details{reason, revised.Revision, revised.Digest, old.PrizeTotal, revised.PrizeTotal}
		entry.changes = changesBetween(finalStandingsOf(old), finalStandingsOf(revised))
		return entry.save(ctx, tx.Audit, m.Now())
	})
}

// Retry offers rejected events again, with an audit entry for each batch.
func (m *Maintenance) Retry(ctx context.Context, actor event.MemberID, filter store.RejectionFilter) (ingest.Retried, error) {
	return m.Ingest.Retry(ctx, filter, func(ctx context.Context, tx store.Tables, batch ingest.Retried) error {
		return auditEntry{actor: actor, action: "rejected-events.retry", target: filter.Code, details: wire.Retried(batch)}.save(ctx, tx.Audit, m.Now())
	})
}
