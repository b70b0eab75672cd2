package sqlstore

import (
	"cmp"
	"context"
	"fmt"

	"leaderboard/internal/app/store"
)

type audit struct{ session }

func (s audit) Add(ctx context.Context, a store.Action) error {
	return s.exec(ctx, `INSERT INTO audit_log (at, actor, action, target, details, changes) VALUES ($1, $2, $3, $4, $5, $6)`,
		timeText(a.At), a.Actor, a.Action, a.Target, string(a.Details), cmp.Or(string(a.Changes), "{}"))
}

func (s audit) List(ctx context.Context, filter store.ActionFilter, page store.Page) ([]store.Action, int, error) {
	from, args := `audit_log WHERE true`, []any{}
	where := func(given bool, test, value string) {
		if given {
			args = append(args, value)
			from += fmt.Sprintf(" AND %s $%d", test, len(args))
		}
	}
	where(filter.Actor != "", "actor =", filter.Actor)
	where(filter.Action != "", "action =", filter.Action)
	where(filter.Target != "", "target =", filter.Target)
	where(!filter.From.IsZero(), "at >=", timeText(filter.From))
	where(!filter.To.IsZero(), "at <", timeText(filter.To))
	return paged(ctx, s.session, func(a *store.Action) []any {
		return []any{&a.ID, timeInto(&a.At), &a.Actor, &a.Action, &a.Target, rawInto(&a.Details), rawInto(&a.Changes)}
	}, `id, at, actor, action, target, details, changes`, from, `id DESC`, page, args...)
}
