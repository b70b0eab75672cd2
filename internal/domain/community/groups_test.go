package community_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

func onDay(day int) time.Time { return time.Date(2026, 3, day, 8, 0, 0, 0, time.UTC) }

// happened adds occurredAt to fields, unless day is 0.
func happened(day int, fields string) string {
	if day == 0 {
		return fields
	}
	return fmt.Sprintf(`%s,"occurredAt":%q`, fields, onDay(day).Format(time.RFC3339))
}

func joined(id, user, kind, group string, day int) event.Candidate {
	return candidate(id, happened(day, fmt.Sprintf(`"type":"membership","userId":%q,"kind":%q,"group":%q`, user, kind, group)))
}

func TestMembershipsEqualAPlainReadingOfTheEventsAtEveryTimeAndPosition(t *testing.T) {
	for seed := range uint64(60) {
		random, a := rand.New(rand.NewPCG(seed, 1)), newAdmitter(t)
		for i := range 1 + random.IntN(9) {
			if random.IntN(4) == 0 {
				undo := retraction(fmt.Sprint("m", random.IntN(9)))
				a.admit(undo)
			}
			a.admit(joined(fmt.Sprint("m", i), "A", "clan", []string{"", "red", "blue"}[random.IntN(3)], random.IntN(4)))
		}
		parts, _ := a.state.Checkpoint(nil)
		restored, _, err := community.Restore(parts)
		if err != nil {
			t.Fatal(err)
		}
		for position := range len(a.entries) + 1 {
			for day := 1; day <= 12; day++ {
				for _, firstBefore := range []int{day, 12} {
					asOf := member.AsOf{Before: event.InstantOf(onDay(day)), FirstBefore: event.InstantOf(onDay(firstBefore)), Position: event.Position(position)}
					want := plainGroup(a.entries[:position], asOf)
					for _, state := range []*community.State{a.state.Snapshot(), &restored.State} {
						if got := state.Groups().Of(state.Find("A"), "clan", asOf); got != want {
							t.Fatalf("seed %d, %+v: got %q, want %q", seed, asOf, got, want)
						}
					}
				}
			}
		}
	}
}

func plainGroup(entries []event.Event, asOf member.AsOf) string {
	live := slices.DeleteFunc(slices.Clone(entries), func(e event.Event) bool {
		return e.Kind != event.Membership || slices.ContainsFunc(entries, func(r event.Event) bool { return r.Target == e.ID })
	})
	begun := slices.DeleteFunc(slices.Clone(live), func(e event.Event) bool { return e.At >= asOf.Before })
	if len(begun) > 0 {
		last := slices.MaxFunc(begun, func(x, y event.Event) int { return cmp.Or(cmp.Compare(x.At, y.At), cmp.Compare(x.ID, y.ID)) })
		return last.GroupID().Code
	}
	if len(live) > 0 && live[0].Undated && live[0].At < asOf.FirstBefore {
		return live[0].GroupID().Code
	}
	return ""
}

func TestFindingAGroupAllocatesNothing(t *testing.T) {
	a := newAdmitter(t)
	a.admit(joined("1", "A", "clan", "red", 1), joined("2", "A", "clan", "blue", 5), candidate("3", happened(1, `"type":"profile","userId":"A","cityCode":"4403"`)))
	groups, asOf := a.state.Groups(), member.AsOf{Before: event.InstantOf(onDay(1)) + 1, Position: 3}
	var clan, city string
	allocations := testing.AllocsPerRun(10, func() { clan, city = groups.Of(1, "clan", asOf), groups.Of(1, "city", asOf) })
	if allocations != 0 || clan != "red" || city != "4403" {
		t.Errorf("found %q and %q with %v allocations", clan, city, allocations)
	}
}

func TestKindsOfGroupAreLimitedButRegionsDoNotCount(t *testing.T) {
	a := newAdmitter(t)
	region := func(kind string) event.Candidate {
		return candidate(kind, `"type":"group","group":"1","kind":"`+kind+`"`)
	}
	a.admit(region("city"), joined("first", "A", "k0", "x", 0))
	var batch candidates
	for i := range community.MaxKinds + 1 {
		batch = append(batch, joined(fmt.Sprint("m", i), "A", fmt.Sprint("k", i), "x", 0))
	}
	a.admit(append(batch, region("province"), joined("again", "A", "k5", "y", 0))...)
	a.admit(region("late"))
	if got := strings.Join(a.refusals, " "); got != "m64:too_many_kinds late:too_many_kinds" {
		t.Errorf("refused %s", got)
	}
}

func TestAReplacementHasItsTargetsTagsInEveryOrderOfArrival(t *testing.T) {
	score := func(name, more string) event.Candidate {
		return candidate(name, happened(10, `"type":"score","userId":"A","amount":1`+more))
	}
	for middle, want := range map[string]string{``: "oval", `,"metric":"laps"`: "oval", `,"tags":{"map":"dune"}`: "dune", `,"tags":{}`: ""} {
		chain := candidates{score("a", `,"tags":{"map":"oval"}`), score("b>a", middle), score("c>b", "")}
		for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
			a, counted := newAdmitter(t), map[string]int{}
			for _, i := range order {
				a.admit(chain[i-'0'])
			}
			for _, e := range a.entries {
				if e.Undoes != nil {
					counted[e.Undoes.Tags.Get("map")]--
				}
				if !e.Void {
					counted[e.Tags.Get("map")]++
				}
			}
			counted[want]--
			if counted["oval"] != 0 || counted["dune"] != 0 || counted[""] != 0 || a.outcome() != "c" {
				t.Errorf("with %q in order %s, %s is live and the counts are off by %v", middle, order, a.outcome(), counted)
			}
		}
	}
}

func TestOnlyAPlacementThatConcernsAnEndedPeriodIsACause(t *testing.T) {
	profile := func(day int, fields string) event.Candidate {
		return candidate("p", happened(day, `"type":"profile","userId":"A",`+fields))
	}
	for name, c := range map[string]struct {
		kind   string
		day    int // The board was created on the 5th.
		event  event.Candidate
		causes ranking.Causes
	}{
		"back-dated":                 {"clan", 7, joined("m", "A", "clan", "blue", 7), ranking.ByPlacement},
		"retracted":                  {"clan", 7, retraction("red"), ranking.ByPlacement},
		"dated after the period":     {"clan", 7, joined("m", "A", "clan", "blue", 8), 0},
		"the same group again":       {"clan", 7, joined("m", "A", "clan", "red", 6), 0},
		"of another kind":            {"clan", 7, joined("m", "A", "desk", "blue", 6), 0},
		"of a member with no score":  {"clan", 7, joined("m", "B", "clan", "blue", 6), 0},
		"undated, after a contest":   {"desk", 7, joined("m", "A", "desk", "blue", 0), 0},
		"undated, after history":     {"desk", 3, joined("m", "A", "desk", "blue", 0), ranking.ByPlacement},
		"a back-dated city":          {"city", 7, profile(6, `"cityCode":"1"`), ranking.ByPlacement},
		"an undated city in history": {"city", 3, profile(0, `"cityCode":"1"`), ranking.ByPlacement},
		"a back-dated nickname":      {"city", 7, profile(6, `"nickname":"Al"`), 0},
		"a score of a later column":  {"clan", 7, candidate("s", happened(7, `"type":"score","userId":"A","amount":1,"metric":"laps"`)), ranking.ByScores},
	} {
		rules := board.Rules{Formula: board.Sum, Metric: "planting", Window: "day", TimeZone: "UTC", Entrant: board.Dimension("group:" + c.kind)}
		rules.ThenBy = []board.Column{{Metric: "laps", Formula: board.Sum}}
		if err := ranking.CheckRules(&rules); err != nil {
			t.Fatal(err)
		}
		defined, _ := community.Defining("clans", board.Definition{Rules: rules}, nil)
		defined.At = event.InstantOf(onDay(5))
		a := newAdmitter(t)
		if _, err := a.state.Apply([]event.Event{defined}); err != nil {
			t.Fatal(err)
		}
		a.admit(joined("red", "A", "clan", "red", 1), candidate("score", happened(c.day, `"type":"score","userId":"A","amount":1`)))
		since, plan := a.state.Position(), a.state.Plans()[0]
		a.admit(c.event)
		if got := a.state.ChangesSince(plan, plan.PeriodAt(event.InstantOf(onDay(c.day))), since); got != c.causes {
			t.Errorf("%s: the causes are %v, want %v", name, got.Names(), c.causes.Names())
		}
	}
}
