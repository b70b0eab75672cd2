package sqlstore

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/pressly/goose/v3"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// chainsMigration is migration 4. Format 1 indexed only the first replacement of
// a score, so the chains are found by reading the log.
func (db *DB) chainsMigration() *goose.Migration {
	return goose.NewGoMigration(4, &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
		return eventLog{session{tx, tx, db.dialect, largeReadTimeout}}.indexChains(ctx)
	}}, nil)
}

func (l eventLog) indexChains(ctx context.Context) error {
	corrected, err := scalar[int](ctx, l.session, `SELECT 1 FROM event_index WHERE retracted_by IS NOT NULL LIMIT 1`)
	if err != nil || corrected == 0 {
		return err
	}
	targets, err := l.replacedScores(ctx)
	if err != nil {
		return err
	}
	chains := chainsOf(targets)
	for ids := range slices.Chunk(slices.Sorted(maps.Keys(chains)), event.MaxBatch) {
		rows := bulk{table: "event_index", count: len(ids), onConflict: `ON CONFLICT (id) DO UPDATE SET score_chain = excluded.score_chain`}
		rows.texts("id", func(i int) string { return ids[i] })
		rows.texts("score_chain", func(i int) string { return chains[ids[i]] })
		if err := l.insert(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

// replacedScores returns the target of each score that has one. Format 1 let a
// score name an event of another type; those are left out.
func (l eventLog) replacedScores(ctx context.Context) (map[string]string, error) {
	targets := map[string]string{}
	err := l.eachEvent(ctx, func(e *event.Event) {
		if e.Kind == event.Score && e.Target != "" {
			targets[strings.Clone(e.ID)] = strings.Clone(e.Target)
		}
	})
	if err != nil || len(targets) == 0 {
		return nil, err
	}
	isScore := map[string]bool{}
	for _, target := range targets {
		isScore[target] = true
	}
	err = l.eachEvent(ctx, func(e *event.Event) {
		if e.Kind != event.Score {
			delete(isScore, e.ID)
		}
	})
	maps.DeleteFunc(targets, func(_, target string) bool { return !isScore[target] })
	return targets, err
}

func (l eventLog) eachEvent(ctx context.Context, visit func(*event.Event)) error {
	var events []event.Event
	for mark := (store.Mark{}); ; {
		chunks, err := l.After(ctx, mark, 256)
		if err != nil || len(chunks) == 0 {
			return err
		}
		for _, chunk := range chunks {
			if events, err = event.Unpack(events[:0], chunk.Data); err != nil {
				return err
			}
			for i := range events {
				visit(&events[i])
			}
			mark = chunk.End
		}
	}
}

// chainsOf groups replacements and their targets, and names each group by one of
// its replacements.
func chainsOf(targets map[string]string) map[string]string {
	linked := map[string][]string{}
	for id, target := range targets {
		linked[id], linked[target] = append(linked[id], target), append(linked[target], id)
	}
	chains := map[string]string{}
	for chain := range targets {
		for pending := []string{chain}; len(pending) > 0; pending = pending[1:] {
			if id := pending[0]; chains[id] == "" {
				chains[id], pending = chain, append(pending, linked[id]...)
			}
		}
	}
	return chains
}
