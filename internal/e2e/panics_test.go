package e2e

import (
	"net/http"
	"strings"
	"testing"

	"leaderboard/internal/app/supervise"
)

// Requests, commits and jobs all read the clock, so a clock that panics reaches
// each kind of goroutine.
func TestTheServiceOutlivesPanicsAndIsRightAfterwards(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		srv := site.start("--auto-refresh")
		srv.send(leaders("A=30 B=20")...)
		before := supervise.Panics()

		site.clockBroken.Store(true)
		for _, request := range [][2]string{{"GET", "/leaderboard/daily"}, {"PUT", "/members/A/hidden"}, {"POST", "/leaderboard/config/refresh"}} {
			resp := srv.open(request[0], request[1], adminToken, "")
			same(t, request[1]+" fails", resp.StatusCode >= http.StatusInternalServerError, true)
			_ = resp.Body.Close()
		}
		eventually(t, "jobs have panicked too", func() bool { return supervise.Panics() > before+8 })
		site.clockBroken.Store(false)

		eventually(t, "the server is ready", func() bool { return srv.get("/health/ready", "").status == http.StatusOK })
		srv.send(leaders("C=25")...)
		srv.refresh()
		same(t, "board", srv.list("daily").Rankings.String(), "1:A=30 2:C=25 3:B=20")
		srv.passesVerify()
		metrics := srv.get("/metrics", adminToken).ok().body
		same(t, "panics are counted", strings.Contains(metrics, "leaderboard_panics_total ") && !strings.Contains(metrics, "leaderboard_panics_total 0\n"), true)
	})
}
