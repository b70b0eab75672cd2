package e2e

import (
	"net/http"
	"testing"

	"leaderboard/internal/testkit/naive"
)

func TestAYearRunsFromNewYearInTheBoardsZone(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start()
		srv.define("points", naive.Board{Metric: "points", Formula: "sum", Window: "year", TimeZone: "Asia/Shanghai"})
		srv.send(dated("2025-12-31T15:59:59Z", scored("A", "1"))...)
		srv.send(dated("2025-12-31T16:00:00Z", scored("B", "2"))...)
		srv.refresh()
		for query, want := range map[string]string{"": "2026 1:B=2", "?period=previous": "2025 1:A=1", "?period=2025": "2025 1:A=1", "?period=2024": "2024 "} {
			got := srv.list("points" + query)
			same(t, query, got.Period.Key+" "+got.Rankings.String(), want)
		}
		for _, key := range []string{"2027", "2025-01", "25"} {
			srv.get("/leaderboard/points?period="+key, "").is(http.StatusBadRequest, "invalid_period")
		}
	})
}
