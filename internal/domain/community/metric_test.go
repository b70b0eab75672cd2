package community_test

import (
	"testing"

	"leaderboard/internal/domain/event"
)

func TestAReplacementEndsWithItsTargetsMetricInEveryOrderOfArrival(t *testing.T) {
	of := func(name, metric string) event.Candidate {
		return candidate(name, `"type":"score","userId":"A","amount":2,"occurredAt":"2026-03-10T08:00:00Z","metric":"`+metric+`"`)
	}
	for _, metric := range []string{event.Planting, "points"} {
		for _, order := range everyOrder(candidates{of("a", "steps"), of("b>a", metric), planting("c>b", 3), planting("d>c", 4)}) {
			a, got := newAdmitter(t), ""
			a.admit(order...)
			for _, e := range a.entries {
				if e.ID == "d" {
					got = e.Metric
				}
			}
			if live := a.outcome(); live != "d" || got != metric {
				t.Errorf("%s%s%s%s: %q is live, and d is of %s, not %s", order[0].ID, order[1].ID, order[2].ID, order[3].ID, live, got, metric)
			}
		}
	}
}
