package board_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

func TestPeriodsTileThroughAnyChangesOfZoneAndWindow(t *testing.T) {
	zones := []string{"UTC", "Asia/Shanghai", "Asia/Kathmandu", "America/New_York", "Pacific/Kiritimati", "Pacific/Pago_Pago"}
	windows := []board.Window{board.Day, board.Day, board.Week, board.Month, board.Year}
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		start := event.InstantOf(time.Date(2026, 12, 25, random.IntN(24), 0, 0, 0, time.UTC))
		var b *board.Board
		var finalized []board.Period
		for position := range event.Position(8) {
			rules := board.Rules{Window: windows[random.IntN(len(windows))], TimeZone: zones[random.IntN(len(zones))]}
			b = redefined(t, b, rules, finalized, position)
			for range random.IntN(3) {
				next := b.PeriodAt(start)
				if last := len(finalized) - 1; last >= 0 {
					next = b.PeriodAt(finalized[last].End)
					reused := slices.ContainsFunc(finalized, func(p board.Period) bool { return p.Key == next.Key })
					if next.Start != finalized[last].End || next.End <= next.Start || reused {
						t.Fatalf("seed %d: %+v follows %+v", seed, next, finalized)
					}
				}
				finalized = append(finalized, next)
			}
			for _, p := range finalized {
				if named, err := b.Resolve(p.Key, p.End); err != nil || named != p || b.PeriodAt(p.Start) != p || b.PeriodAt(p.End-1) != p {
					t.Fatalf("seed %d: %+v has become %+v, %v", seed, p, named, err)
				}
			}
		}
	}
}

// redefined admits and then applies a definition. present is nil for the first.
func redefined(t *testing.T, present *board.Board, rules board.Rules, finalized []board.Period, position event.Position) *board.Board {
	t.Helper()
	next, err := board.Define("b", board.Definition{Rules: rules}, present, position, 0)
	var tiling *board.Tiling
	if err == nil && present != nil {
		tiling, err = present.TilingFor(rules, finalized)
	}
	if tiling != nil {
		err = next.Succeed(present, *tiling)
	}
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func TestPeriodsTileThroughChangesOfScheduleZoneAndWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	randomRules := func() board.Rules {
		rules := cronRules(randomSchedule(random), changesOfClock[random.IntN(len(changesOfClock))].zone)
		if other := []board.Window{board.Day, board.Week, board.Quarter}; random.IntN(3) == 0 {
			rules.Window, rules.Schedule = other[random.IntN(len(other))], ""
		}
		return rules
	}
	for range 200 {
		b := boardWith(t, randomRules(), nil)
		finalized := []board.Period{b.PeriodAt(at("2026-03-07T12:00:00Z"))}
		for range 5 {
			b = redefined(t, b, randomRules(), finalized, 1)
			for range random.IntN(4) {
				end := finalized[len(finalized)-1].End
				p := b.PeriodAt(end)
				if p.Start != end || b.Window == board.Cron && p.Key != end.Time().UTC().Format("2006-01-02T15:04Z") {
					t.Fatalf("%v follows %v under %v", p, finalized, b.Successions)
				}
				finalized = append(finalized, p)
			}
			for _, p := range finalized {
				if named, err := b.Resolve(p.Key, p.End); named != p || err != nil || b.PeriodAt(p.End-1) != p {
					t.Fatalf("%v became %v, %v under %v", p, named, err, b.Successions)
				}
			}
		}
	}
}
