package sqlstore

import (
	"context"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

func (l eventLog) From(ctx context.Context, position event.Position, limit int) ([]store.Chunk, error) {
	return all(ctx, l.session, chunkFields,
		`SELECT last_position, stamp, body FROM event_log WHERE first_position >= `+chunkStart+` ORDER BY first_position LIMIT $2`,
		int64(position), limit)
}

func (l eventLog) ChunksAt(ctx context.Context, firsts []event.Position) ([]store.Chunk, error) {
	return all(ctx, l.session, chunkFields,
		`SELECT last_position, stamp, body FROM event_log WHERE first_position `+l.dialect.listed("bigint")+` ORDER BY first_position DESC`,
		list(firsts))
}

func (l eventLog) Locate(ctx context.Context, ids []string) (map[string]store.Located, error) {
	rows, err := l.indexRows(ctx, "id", ids, ` AND chunk IS NOT NULL`)
	if err != nil {
		return nil, err
	}
	events, err := l.eventsOf(ctx, rows)
	found := make(map[string]store.Located, len(rows))
	for _, row := range rows {
		found[row.id] = store.Located{Event: events[row.id], Chunk: event.Position(row.chunk), CancelledBy: row.cancelledBy}
	}
	return found, err
}

// ChainRetractions looks among what cancelled a chain's events and is not in it.
func (l eventLog) ChainRetractions(ctx context.Context, chains []string) (map[string]string, error) {
	if len(chains) == 0 {
		return nil, nil
	}
	rows, err := all(ctx, l.session, func(r *indexRow) []any { return []any{&r.chain, &r.id, &r.chunk} }, `
		SELECT DISTINCT cancelled.score_chain, canceller.id, canceller.chunk
		FROM event_index cancelled JOIN event_index canceller ON canceller.id = cancelled.retracted_by
		WHERE cancelled.score_chain `+l.dialect.listed("text")+` AND cancelled.score_chain IS NOT NULL AND canceller.score_chain IS NULL
		ORDER BY canceller.chunk, canceller.id`, list(chains))
	if err != nil {
		return nil, err
	}
	events, err := l.eventsOf(ctx, rows)
	if err != nil {
		return nil, err
	}
	found := map[string]string{}
	for _, row := range rows {
		if found[row.chain] == "" && events[row.id].Kind == event.Retraction {
			found[row.chain] = row.id
		}
	}
	return found, nil
}
