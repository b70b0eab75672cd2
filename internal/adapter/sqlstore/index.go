package sqlstore

import (
	"context"
	"maps"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

func (l eventLog) Known(ctx context.Context, ids, targets []string) (map[string]community.Known, error) {
	type indexed struct {
		community.Known
		id    string
		chunk int64
	}
	rows, err := all(ctx, l.session, func(r *indexed) []any { return []any{&r.id, &r.chunk, (*bits)(&r.Digest), &r.Retracted} },
		`SELECT id, coalesce(chunk, 0), digest, retracted_by IS NOT NULL FROM event_index WHERE id `+l.dialect.listed("text"),
		list(slices.Concat(ids, targets)))
	if err != nil {
		return nil, err
	}
	wanted := make(map[string]bool, len(targets))
	for _, id := range targets {
		wanted[id] = true
	}
	known, chunks := make(map[string]community.Known, len(ids)+len(targets)), map[int64]bool{}
	for _, row := range rows {
		row.Logged = row.chunk != 0
		if known[row.id] = row.Known; row.Logged && wanted[row.id] {
			chunks[row.chunk] = true
		}
	}
	err = l.eachChunk(ctx, slices.Sorted(maps.Keys(chunks)), func(_ int64, events []event.Event) error {
		for _, e := range events {
			if wanted[e.ID] {
				found := known[e.ID]
				found.Event = &e
				known[e.ID] = found
			}
		}
		return nil
	})
	for _, id := range targets {
		if err == nil && known[id].Logged && known[id].Event == nil {
			err = pack.ErrDamaged
		}
	}
	return known, err
}

// eachChunk visits the chunks that start at the given positions. The slice is reused.
func (l eventLog) eachChunk(ctx context.Context, firsts []int64, visit func(first int64, events []event.Event) error) error {
	type stored struct {
		first int64
		body  string
	}
	var events []event.Event
	for page := range slices.Chunk(firsts, 256) {
		chunks, err := all(ctx, l.session, func(c *stored) []any { return []any{&c.first, &c.body} },
			`SELECT first_position, body FROM event_log WHERE first_position `+l.dialect.listed("bigint"), list(page))
		for i := 0; err == nil && i < len(chunks); i++ {
			if events, err = event.Unpack(events[:0], chunks[i].body); err == nil {
				err = visit(chunks[i].first, events)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l eventLog) Unmatched(ctx context.Context, page store.Page) ([]store.Unmatched, int, error) {
	return paged(ctx, l.session, func(u *store.Unmatched) []any { return []any{&u.ID, &u.TargetID} },
		`retracted_by, id`, `event_index WHERE chunk IS NULL`, `id`, page)
}
