package main

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// A storedLog is the order in which a database holds event ids. What each event
// says is taken from the driver's own record, never from here.
type storedLog struct {
	// ids has the id at each position from 1; the service's own entries have none.
	ids       []string
	positions map[string]int64
	end       store.Mark
}

func newStoredLog() *storedLog { return &storedLog{positions: map[string]int64{}} }

func (h *storedLog) clone() *storedLog {
	return &storedLog{ids: slices.Clone(h.ids), positions: maps.Clone(h.positions), end: h.end}
}

func (h *storedLog) length() int64 { return int64(len(h.ids)) }

// follow reads what has been logged since. It fails if what was read before is
// gone, a position is skipped or an id is logged again.
func (h *storedLog) follow(ctx context.Context, open func() (*sqlstore.DB, error)) error {
	db, err := open()
	if err != nil {
		return err
	}
	defer db.Close()
	for {
		chunks, err := db.Tables().Log.After(ctx, h.end, 1000)
		if err != nil || len(chunks) == 0 {
			return err
		}
		for _, chunk := range chunks {
			entries, err := event.Unpack(nil, chunk.Data)
			if err != nil {
				return err
			}
			for i := range entries {
				if err := h.add(entries[i].ID); err != nil {
					return err
				}
			}
			h.end = chunk.End
			if int64(h.end.Position) != h.length() {
				return fmt.Errorf("the log has %d entries up to position %d", h.length(), h.end.Position)
			}
		}
	}
}

func (h *storedLog) add(id string) error {
	if at := h.positions[id]; at != 0 {
		return fmt.Errorf("event %s is logged at %d and again at %d", id, at, h.length()+1)
	}
	h.ids = append(h.ids, id)
	if id != "" {
		h.positions[id] = h.length()
	}
	return nil
}
