package board_test

import (
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

func boardWith(t testing.TB, rules board.Rules, previous *board.Board) *board.Board {
	t.Helper()
	if err := rules.Normalize(); err != nil {
		t.Fatal(err)
	}
	b, err := board.Define("b", board.Definition{Rules: rules}, previous, 1, 0)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func boardIn(t testing.TB, window board.Window, zone string) *board.Board {
	t.Helper()
	rules := board.Rules{Formula: board.Sum, Window: window, TimeZone: zone}
	if window == board.Rolling {
		rules.Days = 7
	}
	return boardWith(t, rules, nil)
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

func TestAQuarterIsNamedByItsYearAndNumber(t *testing.T) {
	b := boardIn(t, board.Quarter, "Asia/Shanghai")
	want := board.Period{Key: "2026-Q4", Start: at("2026-09-30T16:00:00Z"), End: at("2026-12-31T16:00:00Z"), Opens: at("2026-09-30T16:00:00Z")}
	if named, err := b.Resolve("2026-Q4", want.End); named != want || err != nil || b.PeriodAt(want.End).Key != "2027-Q1" {
		t.Errorf("got %v, %v, and then %v", named, err, b.PeriodAt(want.End))
	}
	for _, key := range []string{"2026-Q0", "2025-Q5", "2026-q1", "2026-Q01", "2026"} {
		if p, err := b.Resolve(key, want.End); err == nil {
			t.Errorf("%s was taken for %v", key, p)
		}
	}
}
