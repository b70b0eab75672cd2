package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"leaderboard/internal/testkit/naive"
)

const crowd = 100_000

// grown refers members 1 to crowd, each with one planting.
func grown(referrerOf func(member int) int) (events []naive.Event) {
	for i := 1; i <= crowd; i++ {
		member := "m" + strconv.Itoa(i)
		events = append(events, referred(member, "m"+strconv.Itoa(referrerOf(i))), planted(member, 1))
	}
	return events
}

// A load that is quadratic in depth or breadth does not end within patience.
func TestAChain100000DeepLoadsFromEitherEnd(t *testing.T) {
	t.Parallel()
	for _, end := range []string{"top", "bottom"} {
		t.Run(end, func(t *testing.T) {
			s := postgresSite(t).start()
			events := grown(func(member int) int { return member - 1 })
			if end == "bottom" {
				slices.Reverse(events)
			}
			s.send(append(events, referred("side", "m0"), planted("side", 7))...)
			s.shows("daily", "1:m0=7")
			same(t, "the top", teamFigures(s.myRank("m0", "daily").shownEntry), "100007-100000=7")
			same(t, "the middle", teamFigures(s.myRank("m60000", "daily").shownEntry), "40000-40000=0")
			s.post(referred("m0", "m100000")).is(422, "")
		})
	}
}

func TestALargeCommunityNeverGetsAWrongAnswer(t *testing.T) {
	s := postgresSite(t).start()
	s.send(grown(func(int) int { return 0 })...)
	s.send(planted("m77", 4))

	// One referrer with 100,000 directs.
	same(t, "the referrer", teamFigures(s.myRank("m0", "daily").shownEntry), "100004-5=99999")
	same(t, "the largest team", s.myTeam("m0", "daily/my-team?limit=1"), "(m77=5)")

	// While it loads, a server gives 503 or the right rank, and refuses or counts an event.
	s.stop()
	s = s.launch()
	score := 99999
	for ready := false; !ready; {
		ready = s.get("/health/ready", "").status == http.StatusOK
		if a := s.get("/leaderboard/daily", ""); ready || a.status != http.StatusServiceUnavailable {
			same(t, "the list while loading", decoded[shownList](a.ok()).Rankings.String(), fmt.Sprint("1:m0=", score))
		}
		if a := s.post(planted("m"+strconv.Itoa(score-1000), 1)); a.status != http.StatusServiceUnavailable {
			a.ok()
			score++
		}
	}
	s.shows("daily", fmt.Sprint("1:m0=", score))

	// A small board is read throughout the deletion of a large one.
	s.define("large", naive.Board{Formula: "sum", Window: "day", TimeZone: "UTC"})
	same(t, "members of the large board", s.list("large").TotalCount, crowd)
	together(2, func(i int) {
		if i == 0 {
			s.admin("DELETE", "/boards/large", "")
			return
		}
		eventually(t, "the large board is gone", func() bool {
			s.shows("daily", fmt.Sprint("1:m0=", score))
			return s.get("/leaderboard/large?limit=1", "").status == http.StatusNotFound
		})
	})
}
