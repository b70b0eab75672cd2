package board_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/domain/board"
)

func TestAPatchReplacesTheRulesOnlyWithBothFormulaAndWindow(t *testing.T) {
	present := board.Definition{Rules: board.Rules{Metric: "steps", Formula: "sum", Window: "day", Order: "asc", TimeZone: "Asia/Tokyo"}, Hold: true}
	for stated, rules := range map[string]board.Rules{
		`{"formula":"best"}`:                 {Metric: "steps", Formula: "best", Window: "day", Order: "asc", TimeZone: "Asia/Tokyo"},
		`{"window":"week"}`:                  {Metric: "steps", Formula: "sum", Window: "week", Order: "asc", TimeZone: "Asia/Tokyo"},
		`{"formula":"best","window":"week"}`: {Formula: "best", Window: "week", TimeZone: "Asia/Tokyo"},
	} {
		patch := board.Patch(func(d *board.Definition) error { return json.Unmarshal([]byte(stated), d) })
		got, err := patch.Update(present)
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(board.Definition{Rules: rules, Hold: true}, got); diff != "" {
			t.Errorf("%s: %s", stated, diff)
		}
	}
}
