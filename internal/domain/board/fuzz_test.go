package board_test

import (
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// A key is refused, or names the one period that has that key and has begun.
func FuzzResolve(f *testing.F) {
	zones := []string{"UTC", "Pacific/Apia", "America/Havana", "Asia/Kathmandu", "Pacific/Kiritimati", "America/Sitka", "Asia/Manila"}
	windows := []board.Rules{{Window: board.Day}, {Window: board.Week}, {Window: board.Month}, {Window: board.Year}, {Window: board.Rolling, Days: 90}}
	for i, key := range []string{"2011-12-30", "2020-W53", "1700-01", "1867-10-19", "previous", "2026-W00", "+026-03-01"} {
		f.Add(key, uint8(i+1), uint8(i))
	}
	now := event.InstantOf(time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC))
	f.Fuzz(func(t *testing.T, key string, zone, window uint8) {
		rules := windows[int(window)%len(windows)]
		rules.TimeZone = zones[int(zone)%len(zones)]
		b, err := board.Define("b", board.Definition{Rules: rules}, nil, 1, 0)
		if err != nil {
			t.Fatal(err)
		}
		p, err := b.Resolve(key, now)
		if err != nil {
			if !board.IsInvalidPeriod(err) {
				t.Fatalf("%q: %v", key, err)
			}
			return
		}
		if p.Key != key && key != "" && key != "previous" || p.Start > p.Opens || p.Opens > p.End || p.Opens > now {
			t.Fatalf("%q gives %+v", key, p)
		}
		// A day that the zone skipped has no instant.
		if p.Opens < p.End && (b.PeriodAt(p.Opens) != p || b.PeriodAt(p.End-1) != p || b.PeriodAt(p.End).Opens != p.End) {
			t.Fatalf("%+v does not meet its neighbours in %s", p, rules.TimeZone)
		}
	})
}

func FuzzPeriods(f *testing.F) {
	f.Add(int64(at("2024-12-31T23:00:00Z")), "2025-W01")
	f.Add(int64(at("1969-12-31T23:59:59Z")), "2024-02-30")
	f.Add(int64(at("2010-11-07T02:45:00Z")), "2024-1")
	var boards []*board.Board
	for _, window := range []board.Window{board.Day, board.Week, board.Month, board.Rolling} {
		boards = append(boards, boardIn(f, window, "America/St_Johns"), boardIn(f, window, "Pacific/Apia"))
	}
	f.Fuzz(func(t *testing.T, nanos int64, key string) {
		now := event.Instant(nanos) % at("2150-01-01T00:00:00Z")
		for _, b := range boards {
			p := b.PeriodAt(now)
			if named, err := b.Resolve(p.Key, p.End); !p.Current(now) || named != p || err != nil || b.PeriodAt(p.End).Opens != p.End {
				t.Fatalf("%s in %s at %s: %v, by key %v, %v", b.Window, b.TimeZone, now.Time(), p, named, err)
			}
			if named, err := b.Resolve(key, now); err == nil && key != "" && key != "previous" && (named.Key != key || named.Opens > now) {
				t.Fatalf("%q was taken for %v", key, named)
			}
		}
	})
}
