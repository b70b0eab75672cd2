package sqlstore

import (
	"context"

	"leaderboard/internal/app/store"
)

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
