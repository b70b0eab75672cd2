package query

import (
	"context"
	"encoding/json"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// EarlierZones lists the zones that the daily board has had, besides its present
// one. The log's first row holds the board's first definition and the audit trail
// each later one, so that the whole log need not be read.
func (l *Ledger) EarlierZones(ctx context.Context) (zones []string, err error) {
	daily, err := l.Projector.Plan(board.Daily)
	if err != nil || daily.Version == daily.Created {
		return nil, err
	}
	first, err := l.firstDailyDefinitions(ctx)
	if err != nil {
		return nil, err
	}
	later, err := l.auditedDailyDefinitions(ctx)
	if err != nil {
		return nil, err
	}
	for _, text := range append(first, later...) {
		var d board.Definition
		if err := json.Unmarshal(text, &d); err != nil {
			return nil, err
		}
		if d.TimeZone != daily.TimeZone && !slices.Contains(zones, d.TimeZone) {
			zones = append(zones, d.TimeZone)
		}
	}
	return zones, nil
}

func (l *Ledger) firstDailyDefinitions(ctx context.Context) (definitions []json.RawMessage, err error) {
	chunks, err := l.Log.After(ctx, store.Mark{}, 1)
	if err != nil || len(chunks) == 0 {
		return nil, err
	}
	entries, err := event.Unpack(nil, chunks[0].Data)
	for i := range entries {
		if e := &entries[i]; e.Kind == event.BoardDefined && e.Board == string(board.Daily) {
			definitions = append(definitions, json.RawMessage(e.Data))
		}
	}
	return definitions, err
}

func (l *Ledger) auditedDailyDefinitions(ctx context.Context) (definitions []json.RawMessage, err error) {
	for page := (store.Page{Limit: 10_000}); ; page.Offset += page.Limit {
		actions, _, err := l.Audit.List(ctx, store.ActionFilter{Action: "board.define", Target: string(board.Daily)}, page)
		for _, a := range actions {
			definitions = append(definitions, a.Details)
		}
		if err != nil || len(actions) < page.Limit {
			return definitions, err
		}
	}
}
