package e2e

import (
	"fmt"
	"sync"
	"testing"
)

// together runs n calls at once and waits for them all.
func together(n int, call func(i int)) {
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { call(i) })
	}
	calls.Wait()
}

func twoInstances(t *testing.T) [2]*server {
	site := postgresSite(t)
	return [2]*server{site.start(), site.start()}
}

func TestAnotherInstanceShowsAWriteAtItsPosition(t *testing.T) {
	pair := twoInstances(t)
	showsAfter := func(write answer, path, want string) {
		t.Helper()
		got := decoded[shownList](pair[1].get("/leaderboard/"+path, "", write.position()...).ok())
		same(t, path+" after "+write.request, got.Rankings.String(), want)
	}
	s := pair[0]
	showsAfter(s.post(leaders("A=3 B=2 C=1")...).ok(), "daily", "1:A=3 2:B=2 3:C=1")
	s.send(scored("P", "5"))
	showsAfter(s.admin("PUT", "/boards/points", asJSON(pointsBoard)), "points", "1:P=5")
	showsAfter(s.admin("PUT", "/members/A/hidden", ""), "daily", "1:B=2 2:C=1")
	showsAfter(s.admin("POST", "/leaderboard/config/display-limit", `{"limit":1}`), "daily", "1:B=2")

	pair[1].get("/leaderboard/daily", "", "X-Min-Position", "999999").is(503, "")
}

func TestAnotherInstanceLearnsOfARefresh(t *testing.T) {
	pair := twoInstances(t)
	pair[0].send(leaders("A=3 B=2")...)
	pair[0].refresh()
	pair[0].send(leaders("C=9")...)
	eventually(t, "the other instance has A's previous rank", func() bool { return pair[1].myRank("A", "daily").PreviousRank == 1 })

	pair[0].setClock("2026-03-13T00:01:00Z")
	same(t, "before the refresh", pair[1].list("daily?period=2026-03-11").Period.Status, "CLOSED")
	pair[0].refresh()
	eventually(t, "it has the final standing", func() bool { return pair[1].list("daily?period=2026-03-11").Period.Status == "FINALIZED" })
}

func TestTwoInstancesNeverEachAcceptHalfOfACycle(t *testing.T) {
	pair := twoInstances(t)
	for round := range 40 {
		members := [2]string{fmt.Sprint("A", round), fmt.Sprint("B", round)}
		var got [2]receipt
		together(2, func(i int) { got[i] = decoded[receipt](pair[i].post(referred(members[i], members[1-i]))) })
		same(t, "accepted", got[0].Accepted+got[1].Accepted, 1)
		for _, r := range append(got[0].Rejected, got[1].Rejected...) {
			same(t, "code", r.Code, "referral_cycle")
		}
	}
}

func TestAnEventSentToTwoInstancesAtOnceCountsOnce(t *testing.T) {
	pair := twoInstances(t)
	pair[0].define("points", pointsBoard)
	for range 20 {
		e := scored("A", "1")
		var got [4]receipt
		together(4, func(i int) { got[i] = decoded[receipt](pair[i%2].post(e).ok()) })
		same(t, "accepted", got[0].Accepted+got[1].Accepted+got[2].Accepted+got[3].Accepted, 1)
	}
	for _, s := range pair {
		s.shows("points", "1:A=20")
	}
}

func TestAdminsChangingDifferentFieldsAtOnceLoseNothing(t *testing.T) {
	pair := twoInstances(t)
	for n := 1; n <= 10; n++ {
		changes := [][2]string{
			{"display-limit", `{"limit":%d}`}, {"refresh-interval", `{"minutes":%d}`},
			{"virtual-ranking", `{"enabled":true,"accountCount":%d}`},
		}
		together(len(changes), func(i int) { pair[i%2].configure(changes[i][0], fmt.Sprintf(changes[i][1], n)) })
		want := shownConfig{true, true, true, true, n, n, n}
		for _, s := range pair {
			eventually(t, fmt.Sprintf("the config is %+v", want), func() bool { return s.config() == want })
		}
	}
}
