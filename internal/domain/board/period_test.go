package board_test

import (
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

func boardIn(t testing.TB, window board.Window, zone string) *board.Board {
	d := board.Definition{Rules: board.Rules{Formula: board.Sum, Window: window, TimeZone: zone}}
	if window == board.Rolling {
		d.Days = 7
	}
	if err := d.Normalize(); err != nil {
		t.Fatal(err)
	}
	b, err := board.Define("b", d, nil, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func at(rfc3339 string) event.Instant {
	parsed, _ := time.Parse(time.RFC3339, rfc3339)
	return event.InstantOf(parsed)
}

func TestADayRunsFromItsFirstInstantWhateverTheClocksDo(t *testing.T) {
	for name, c := range map[string]struct{ zone, key, start, end string }{
		"an hour is skipped":    {"America/New_York", "2026-03-08", "2026-03-08T05:00:00Z", "2026-03-09T04:00:00Z"},
		"midnight is skipped":   {"America/Sao_Paulo", "2018-11-04", "2018-11-04T03:00:00Z", "2018-11-05T02:00:00Z"},
		"midnight comes twice":  {"America/Havana", "2023-11-05", "2023-11-05T04:00:00Z", "2023-11-06T05:00:00Z"},
		"23:00 comes twice":     {"America/Sao_Paulo", "2019-02-16", "2019-02-16T02:00:00Z", "2019-02-17T03:00:00Z"},
		"the next day is lost":  {"Pacific/Apia", "2011-12-29", "2011-12-29T10:00:00Z", "2011-12-30T10:00:00Z"},
		"the zone is far ahead": {"Pacific/Kiritimati", "2040-12-31", "2040-12-30T10:00:00Z", "2040-12-31T10:00:00Z"},
	} {
		b, want := boardIn(t, board.Day, c.zone), board.Period{Key: c.key, Start: at(c.start), End: at(c.end), Opens: at(c.start)}
		if first, last := b.PeriodAt(want.Start), b.PeriodAt(want.End-1); first != want || last != want {
			t.Errorf("%s: got %v and %v, want %v", name, first, last, want)
		}
	}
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
