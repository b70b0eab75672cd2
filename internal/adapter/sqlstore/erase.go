package sqlstore

import (
	"context"

	"leaderboard/internal/domain/event"
)

func (l eventLog) Erase(ctx context.Context, id event.MemberID) (cards []event.Card, err error) {
	firsts, err := all(ctx, l.session, func(first *int64) []any { return []any{first} },
		`SELECT DISTINCT chunk FROM event_index WHERE profile_of = $1`, string(id))
	if err != nil {
		return nil, err
	}
	err = l.eachChunk(ctx, firsts, func(first int64, events []event.Event) error {
		for i := range events {
			if events[i].User == id && events[i].Card != nil {
				cards, events[i].Card = append(cards, *events[i].Card), nil
			}
		}
		return l.exec(ctx, `UPDATE event_log SET body = $1 WHERE first_position = $2`, event.Pack(events), first)
	})
	if err == nil {
		// A digest would let a guess at the nickname be checked.
		err = l.exec(ctx, `UPDATE event_index SET digest = 0, profile_of = NULL WHERE profile_of = $1`, string(id))
	}
	if err == nil {
		err = l.exec(ctx, `UPDATE leaderboard_rankings SET user_snapshot = '{}' WHERE ranking_id IN (
			SELECT ranking_id FROM leaderboard_periods p JOIN leaderboard_rankings r
			ON r.leaderboard_type = p.leaderboard_type AND r.period_key = p.period_key AND r.user_id = $1)`, string(id))
	}
	return cards, err
}
