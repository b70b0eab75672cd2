package sqlstore

import (
	"context"

	"leaderboard/internal/domain/event"
)

type profiles struct{ session }

func (s profiles) RewriteLog(ctx context.Context, id event.MemberID, change func([]event.Event)) error {
	firsts, err := all(ctx, s.session, func(first *int64) []any { return []any{first} },
		`SELECT DISTINCT chunk FROM event_index WHERE profile_of = $1`, string(id))
	if err != nil {
		return err
	}
	return eventLog(s).eachChunk(ctx, firsts, func(first int64, events []event.Event) error {
		change(events)
		return s.exec(ctx, `UPDATE event_log SET body = $1 WHERE first_position = $2`, event.Pack(events), first)
	})
}

func (s profiles) Unindex(ctx context.Context, id event.MemberID) error {
	return s.exec(ctx, `UPDATE event_index SET digest = 0, profile_of = NULL WHERE profile_of = $1`, string(id))
}

func (s profiles) ClearRankings(ctx context.Context, id event.MemberID) error {
	return s.exec(ctx, `UPDATE leaderboard_rankings SET user_snapshot = '{}' WHERE ranking_id IN (
		SELECT ranking_id FROM leaderboard_periods p JOIN leaderboard_rankings r
		ON r.leaderboard_type = p.leaderboard_type AND r.period_key = p.period_key AND r.user_id = $1)`, string(id))
}
