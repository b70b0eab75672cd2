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
	// settlements has the positions at which each was logged.
	settlements map[settlement][]int64
	end         store.Mark
}

// A settlement is of a league's period, which ends at a Unix time.
type settlement struct {
	league string
	end    int64
}

func newStoredLog() *storedLog {
	return &storedLog{positions: map[string]int64{}, settlements: map[settlement][]int64{}}
}

func (l *storedLog) clone() *storedLog {
	return &storedLog{ids: slices.Clone(l.ids), positions: maps.Clone(l.positions), settlements: maps.Clone(l.settlements), end: l.end}
}

func (l *storedLog) length() int64 { return int64(len(l.ids)) }

// follow reads what has been logged since. It fails if what was read before is
// gone, a position is skipped or an id is logged again.
func (l *storedLog) follow(ctx context.Context, open func() (*sqlstore.DB, error)) error {
	db, err := open()
	if err != nil {
		return err
	}
	defer db.Close()
	for {
		chunks, err := db.Tables().Log.After(ctx, l.end, 1000)
		if err != nil || len(chunks) == 0 {
			return err
		}
		for _, chunk := range chunks {
			entries, err := event.Unpack(nil, chunk.Data)
			if err != nil {
				return err
			}
			for i := range entries {
				e := &entries[i]
				if err := l.add(e.ID); err != nil {
					return err
				}
				if e.Kind == event.LeagueSettled {
					of := settlement{e.Board, e.At.Time().Unix()}
					l.settlements[of] = append(l.settlements[of], l.length())
				}
			}
			l.end = chunk.End
			if int64(l.end.Position) != l.length() {
				return fmt.Errorf("the log has %d entries up to position %d", l.length(), l.end.Position)
			}
		}
	}
}

func (l *storedLog) add(id string) error {
	if at := l.positions[id]; at != 0 {
		return fmt.Errorf("event %s is logged at %d and again at %d", id, at, l.length()+1)
	}
	l.ids = append(l.ids, id)
	if id != "" {
		l.positions[id] = l.length()
	}
	return nil
}
