package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"leaderboard/internal/testkit/naive"
)

func TestAnUnrankedMemberKeepsTheirTeamFiguresInAPastPeriod(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		srv.send(referred("bo", "ann"), planted("bo", 4000))
		check := func(when, want string) {
			t.Helper()
			for route, got := range map[string]shownStanding{
				"users":   srv.standings("daily", "2026-03-11", []string{"ann"})[0],
				"my-rank": srv.myRank("ann", "daily&period=2026-03-11"),
			} {
				same(t, when+", "+route, fmt.Sprint(got.Rank, " ", got.TotalTeamPlanting, " ", got.MaxDirectTeamPlanting), want)
			}
		}
		site.setClock("2026-03-12T06:00:00Z")
		srv.refresh()
		check("closed", "0 4000 4000")
		srv.send(dated("2026-03-11T20:00:00Z", planted("bo", 1000))...)
		srv.refresh()
		check("after a late planting", "0 5000 5000")

		site.setClock("2026-03-14T06:00:00Z")
		srv.refresh()
		srv = srv.restart()
		check("finalized", "0 5000 5000")
		history := decoded[struct{ Standings []shownStanding }](srv.get("/leaderboard/daily/users/ann/history", adminToken).ok()).Standings
		same(t, "history", history[len(history)-1].TotalTeamPlanting.String(), "5000")
	})
}

// Samoa went from 29 to 31 December 2011.
func TestADayThatItsZoneSkippedCanBeRead(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		srv.define("points", naive.Board{Metric: "points", Formula: "sum", Window: "rolling", Days: 3, Weights: []int{100, 50, 10}, TimeZone: "Pacific/Apia"})
		for _, day := range []string{"27", "28", "29"} {
			srv.send(dated("2011-12-"+day+"T12:00:00-10:00", scored("A", "100"))...)
		}
		for key, want := range map[string]string{"2011-12-29": "1:A=160", "2011-12-30": "1:A=60", "2011-12-31": "1:A=10"} {
			same(t, key, srv.list("points?period="+key).Rankings.String(), want)
		}
		srv.refresh()
		srv.get("/health/ready", "").is(http.StatusOK, "")
	})
}
