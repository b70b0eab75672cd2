package sqlstore

import (
	"context"
	"maps"
	"slices"
	"strings"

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

func (l eventLog) Erase(ctx context.Context, id event.MemberID) error {
	firsts, err := all(ctx, l.session, func(first *int64) []any { return []any{first} },
		`SELECT DISTINCT chunk FROM event_index WHERE profile_of = $1`, string(id))
	if err != nil {
		return err
	}
	err = l.eachChunk(ctx, firsts, func(first int64, events []event.Event) error {
		for i := range events {
			if events[i].User == id {
				events[i].Card = nil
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
	if err != nil {
		return err
	}
	return l.eraseRejected(ctx, id)
}

// eraseRejected also looks inside the payloads that could not be read.
func (l eventLog) eraseRejected(ctx context.Context, id event.MemberID) error {
	held, err := all(ctx, l.session, rejectionFields, `SELECT `+rejectionColumns+` FROM rejected_events WHERE user_id IN ($1, '')`, string(id))
	if err != nil {
		return err
	}
	var doomed []int64
	for _, r := range held {
		if (r.Member == id || strings.Contains(r.Payload, string(id))) && r.MayHoldProfile() {
			doomed = append(doomed, r.ID)
		}
	}
	return rejected(l).Delete(ctx, doomed)
}
