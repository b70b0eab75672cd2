package admin

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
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

// audit saves an entry in another use case's transaction.
func (m *Maintenance) audit(ctx context.Context, tx store.Tables, entry auditEntry) error {
	return entry.save(ctx, tx.Audit, m.Now())
}

// Refresh is audited first, since it has no one transaction for the entry to join.
func (m *Maintenance) Refresh(ctx context.Context, actor event.MemberID) (refresh.Outcome, error) {
	err := m.Locked(ctx, func(tx store.Tables) error { return m.audit(ctx, tx, auditEntry{actor: actor, action: "refresh"}) })
	if err != nil {
		return refresh.Outcome{}, err
	}
	return m.Refresher.Refresh(ctx)
}

// Rebuild computes the boards and stored periods again from the log.
func (m *Maintenance) Rebuild(ctx context.Context, actor event.MemberID) (refresh.Rebuilt, error) {
	return m.Refresher.Rebuild(ctx, func(ctx context.Context, tx store.Tables) error {
		return m.audit(ctx, tx, auditEntry{actor: actor, action: "rebuild"})
	})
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
		return m.audit(ctx, tx, entry)
	})
}

// Retry offers rejected events again, with an audit entry for each batch.
func (m *Maintenance) Retry(ctx context.Context, actor event.MemberID, filter store.RejectionFilter) (ingest.Retried, error) {
	return m.Ingest.Retry(ctx, filter, func(ctx context.Context, tx store.Tables, batch ingest.Retried) error {
		return m.audit(ctx, tx, auditEntry{actor: actor, action: "rejected-events.retry", target: filter.Code, details: wire.Retried(batch)})
	})
}

// Finalize finalizes an ended period now. A repeat changes nothing, and is not audited.
func (m *Maintenance) Finalize(ctx context.Context, actor event.MemberID, slug board.Slug, period, reason string) (ranking.Record, error) {
	if strings.TrimSpace(reason) == "" {
		return ranking.Record{}, fault.Invalid("reason", "must say why the period is finalized now").Breaking("required")
	}
	return m.Refresher.Finalize(ctx, slug, period, func(ctx context.Context, tx store.Tables, key string) error {
		entry := auditEntry{actor: actor, action: "period.finalize", target: string(slug) + "/" + key, details: map[string]string{"reason": reason}}
		return m.audit(ctx, tx, entry)
	})
}

// Dismiss takes rejected events off the list for good, and returns their number.
func (m *Maintenance) Dismiss(ctx context.Context, actor event.MemberID, filter store.RejectionFilter, reason string) (count int, err error) {
	type details struct {
		Reason    string `json:"reason,omitempty"`
		Dismissed int    `json:"dismissed"`
	}
	err = m.Locked(ctx, func(tx store.Tables) error {
		count, err = tx.Rejected.Dismiss(ctx, filter)
		if err != nil || count == 0 {
			return err
		}
		return m.audit(ctx, tx, auditEntry{actor: actor, action: "rejected-events.dismiss", target: filter.Code, details: details{reason, count}})
	})
	return count, err
}
