package sqlstore

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"leaderboard/internal/app/store"
)

// paged returns a page of the rows in from, and how many there are.
func paged[T any](ctx context.Context, s session, fields func(*T) []any, columns, from, order string, page store.Page, args ...any) ([]T, int, error) {
	count, err := scalar[int](ctx, s, `SELECT count(*) FROM `+from, args...)
	if err != nil {
		return nil, 0, err
	}
	rows, err := all(ctx, s, fields, fmt.Sprintf(`SELECT %s FROM %s ORDER BY %s LIMIT $%d OFFSET $%d`, columns, from, order, len(args)+1, len(args)+2),
		append(args, page.Limit, page.Offset)...)
	return rows, count, err
}

func rawInto(raw *json.RawMessage) *[]byte { return (*[]byte)(raw) }

type outbox struct{ session }

func (s outbox) Last(ctx context.Context) (int64, error) {
	return scalar[int64](ctx, s.session, `SELECT coalesce(max(position), 0) FROM outbox`)
}

func (s outbox) Add(ctx context.Context, events []store.Published) error {
	last, err := s.Last(ctx)
	if err != nil {
		return err
	}
	rows := bulk{table: "outbox", count: len(events)}
	rows.numbers("position", func(i int) int64 { return last + 1 + int64(i) })
	rows.texts("id", func(i int) string { return events[i].ID })
	rows.texts("type", func(i int) string { return events[i].Type })
	rows.texts("message_key", func(i int) string { return events[i].Key })
	rows.texts("occurred_at", func(i int) string { return timeText(events[i].OccurredAt) }).cast = "timestamptz"
	rows.texts("data", func(i int) string { return string(events[i].Data) })
	rows.numbers("keep", func(i int) int64 {
		if events[i].Keep {
			return 1
		}
		return 0
	})
	return s.insert(ctx, rows)
}

func (s outbox) After(ctx context.Context, position int64, limit int) ([]store.Published, error) {
	return all(ctx, s.session, func(e *store.Published) []any {
		return []any{&e.Position, &e.ID, &e.Type, &e.Key, timeInto(&e.OccurredAt), &e.Keep, rawInto(&e.Data)}
	}, `SELECT position, id, type, message_key, occurred_at, keep, data FROM outbox WHERE position > $1 ORDER BY position LIMIT $2`, position, limit)
}

// Prune adds 0 to keep the planner on the index by time, where little matches.
func (s outbox) Prune(ctx context.Context, before time.Time, upTo int64) error {
	return s.exec(ctx, `DELETE FROM outbox WHERE keep = 0 AND occurred_at < $1 AND position + 0 <= $2
		AND position + 0 < (SELECT max(position) FROM outbox)`, timeText(before), upTo)
}

type audit struct{ session }

func (s audit) Add(ctx context.Context, a store.Action) error {
	return s.exec(ctx, `INSERT INTO audit_log (at, actor, action, target, details) VALUES ($1, $2, $3, $4, $5)`,
		timeText(a.At), a.Actor, a.Action, a.Target, string(a.Details))
}

func (s audit) List(ctx context.Context, page store.Page) ([]store.Action, int, error) {
	return paged(ctx, s.session, func(a *store.Action) []any {
		return []any{&a.ID, timeInto(&a.At), &a.Actor, &a.Action, &a.Target, rawInto(&a.Details)}
	}, `id, at, actor, action, target, details`, `audit_log`, `id DESC`, page)
}

type rejected struct{ session }

const rejectionColumns = `id, source, origin, event_id, user_id, code, message, payload, received_at`

func rejectionFields(r *store.Rejection) []any {
	return []any{&r.ID, &r.Source, &r.Origin, &r.EventID, &r.Member, &r.Code, &r.Message, &r.Payload, timeInto(&r.ReceivedAt)}
}

func (s rejected) Save(ctx context.Context, held []store.Rejection) error {
	rows := bulk{table: "rejected_events", count: len(held), onConflict: `ON CONFLICT (source, origin) DO NOTHING`}
	rows.texts("source", func(i int) string { return held[i].Source })
	rows.texts("origin", func(i int) string { return held[i].Origin })
	rows.texts("event_id", func(i int) string { return held[i].EventID })
	rows.texts("user_id", func(i int) string { return string(held[i].Member) })
	rows.texts("code", func(i int) string { return held[i].Code })
	rows.texts("message", func(i int) string { return held[i].Message })
	rows.blobs("payload", func(i int) []byte { return []byte(held[i].Payload) })
	rows.texts("received_at", func(i int) string { return timeText(held[i].ReceivedAt) }).cast = "timestamptz"
	return s.insert(ctx, rows)
}

func (s rejected) Explain(ctx context.Context, id int64, code, message string) error {
	return s.exec(ctx, `UPDATE rejected_events SET code = $2, message = $3 WHERE id = $1`, id, code, message)
}

func (s rejected) List(ctx context.Context, filter store.RejectionFilter, page store.Page) ([]store.Rejection, int, error) {
	return paged(ctx, s.session, rejectionFields, rejectionColumns,
		`rejected_events WHERE (id `+s.dialect.listed("bigint")+` OR $2) AND $3 IN ('', code) AND (id < $4 OR $4 = 0)`, `id DESC`,
		page, list(filter.IDs), filter.IDs == nil, filter.Code, filter.Below)
}

func (s rejected) Delete(ctx context.Context, ids []int64) error {
	return s.exec(ctx, `DELETE FROM rejected_events WHERE id `+s.dialect.listed("bigint"), list(ids))
}
