package e2e

import (
	"fmt"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
	"leaderboard/internal/testkit/naive"
)

// showsAt is shows for a list that needs the role read.
func (s *server) showsAt(path, want string) {
	s.t.Helper()
	same(s.t, path, decoded[shownList](s.admin("GET", "/leaderboard/"+path, "")).Rankings.String(), want)
}

func TestABoardAtAnInstantHasWhatHadOccurredByThen(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.define("days", pointsBy("day", "UTC"))
		s.admin("POST", "/virtual-accounts/generate", `{"count":2,"minScore":1,"maxScore":9}`)
		s.configure("virtual-ranking", `{"enabled":true,"accountCount":2}`)
		refunded := dated("2026-03-11T08:00:00Z", scored("C", "99"))[0]
		s.send(dated("2026-03-11T08:00:00Z", points("A=10 B=5")...)...)
		s.send(append(dated("2026-03-11T10:00:00Z", scored("B", "20")), refunded, retracted(refunded))...)
		const nine = "at=2026-03-11T09:00:00Z"
		check := func() {
			t.Helper()
			s.showsAt("days?at=2026-03-11T07:59:59Z", "")
			s.showsAt("daily?"+nine, "")
			s.showsAt("days?at=2026-03-11T09:59:59.999999999Z", "1:A=10 2:B=5")
			s.showsAt("days?at=2026-03-11T18:00:00+08:00&period=2026-03-11", "1:B=25 2:A=10")
			period := decoded[shownList](s.admin("GET", "/leaderboard/days?"+nine, "")).Period
			same(t, "the period", fmt.Sprint(period.Key, " ", period.Status, " ", period.EndAt.Hour()), "2026-03-11 OPEN 23")

			entries, reply := s.exported("days", "&"+nine)
			same(t, "the export", entries.String()+reply.header.Get("X-Digest"), "1:A=10 2:B=5")
			everywhere := decoded[myRanks](s.admin("GET", "/members/B/standings?"+nine, "")).Boards
			same(t, "boards", len(everywhere), 4)
			for route, got := range map[string]shownStanding{
				"my-rank": decoded[myRanks](s.get("/leaderboard/my-rank?board=days&"+nine, tokenFor("B", "leaderboard:read")).ok()).Boards[0], "batch": s.standings("days", "&"+nine, []string{"B"})[0], "everywhere": everywhere[3],
				"user": decoded[shownStanding](s.admin("GET", "/leaderboard/days/users/B?"+nine, "")),
			} {
				same(t, route, fmt.Sprint(got.shownEntry, " of ", got.TotalCount, ", behind by ", got.ToNextRank), "2:B=5 of 2, behind by 5")
			}
		}
		check()
		s.setClock("2026-03-14T00:00:00Z")
		s.refresh()
		check()
		_, stdout, stderr := s.command("export", "days", "--url", s.url, "--token", adminToken, "--at=2026-03-11T09:00:00Z")
		same(t, "the command, with "+stderr, strings.Contains(stdout, "2,2,,,B,B,,,false,5,"), true)

		s.send(dated("2026-03-11T08:30:00Z", scored("B", "6"))...)
		s.showsAt("days?"+nine, "1:B=11 2:A=10")
		s.hide("B")
		s.showsAt("days?"+nine, "1:A=10")
	})
}

func TestAnInstantHasTheTreeAndTheRegionsOfItsTime(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s, first := site.start(), referred("A2", "A")
		s.send(dated("2026-03-11T01:00:00Z", append(leaders("B=20"), referred("A1", "A"), first, planted("A1", 30), planted("A2", 30), residing("B", "11", ""))...)...)
		s.send(dated("2026-03-11T10:00:00Z", replacing(first, referred("A2", "B")), residing("B", "44", ""))...)
		const nine, ten = "daily?at=2026-03-11T09:00:00Z", "daily?at=2026-03-11T10:00:00Z"
		s.showsAt(nine, "1:A=30 2:B=20")
		s.showsAt(ten, "1:B=40")
		s.showsAt(nine+"&province=11", "1:B=20")
		s.showsAt(ten+"&province=11", "")
		same(t, "B in their province", decoded[shownStanding](s.admin("GET", "/leaderboard/daily/users/B?scope=province&at=2026-03-11T09:00:00Z", "")).String(), "1:B=20")

		s.send(dated("2026-03-11T08:00:00Z", residing("A", "11", ""))...)
		entries, _ := s.exported("daily", "&province=11&at=2026-03-11T09:00:00Z")
		same(t, "after a late profile", entries.String(), "1:A=30 2:B=20")
		s.send(dated("2026-03-11T08:00:00Z", replacing(first, referred("A2", "C")))...)
		s.showsAt(nine, "1:B=20")
	})
}

func TestAnInstantKeepsTheWeightsOfItsDayAndTheBoundsOfItsSeason(t *testing.T) {
	s := sqliteSite(t).start()
	s.define("recent", naive.Board{Metric: "points", Formula: "sum", Window: "rolling", Days: 3, Weights: []int{100, 50, 10}, TimeZone: "UTC"})
	s.define("cup", naive.Board{Metric: "points", Formula: "sum", Window: "season", StartAt: instant("2026-03-09T00:00:00Z"), EndAt: instant("2026-03-11T00:00:00Z")})
	s.define("points", pointsBoard)
	for _, day := range []string{"08", "09", "10", "11"} {
		s.send(dated("2026-03-"+day+"T10:00:00Z", scored("A", "100"))...)
	}
	for path, want := range map[string]string{
		"recent?at=2026-03-10T00:00:00Z": "1:A=60", "recent?at=2026-03-10T10:00:00Z": "1:A=160",
		"recent?at=2026-03-10T10:00:00Z&period=2026-03-11": "1:A=60",
		"cup?at=2026-03-08T11:00:00Z":                      "", "cup?at=2026-03-09T11:00:00Z": "1:A=100", "cup?at=2026-03-11T11:00:00Z": "1:A=200",
		"points?at=2026-03-10T11:00:00Z": "1:A=300", "points?at=1970-01-01T00:00:00Z": "", "points?at=1700-01-01T00:00:00Z": "",
	} {
		s.showsAt(path, want)
	}
}

func TestAnInstantThatMakesNoSenseIsRefused(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=1")
	for _, query := range []string{
		"at=2026-03-11T12:00:01Z", "at=9999-01-01T00:00:00Z", "at=0001-01-01T00:00:00Z", "at=2026-03-11", "at=noon",
		"at=2026-03-11T00:00:00Z&period=previous&", "at=2026-02-01T00:00:00Z&period=2026-03-11",
	} {
		for _, route := range []string{"/leaderboard/daily", "/leaderboard/daily/export", "/leaderboard/daily/users/A", "/leaderboard/my-rank", "/members/A/standings"} {
			s.get(route+"?"+query, adminToken).blames("at")
		}
	}
	s.get("/leaderboard/daily/export?at=2026-03-11T00:00:00Z&revision=1", adminToken).blames("revision")
	s.get("/leaderboard/daily/stream?at=2026-03-11T00:00:00Z", "").is(400, "unknown_parameter")
}

func TestPulledFiguresHaveNoInstants(t *testing.T) {
	site, service := sqliteSite(t), newReferralService(t)
	service.set("2026-03-11", "A=9-1")
	s := site.start(service.flags...)
	s.define("points", pointsBoard)
	s.refresh()
	s.get("/leaderboard/daily?at=2026-03-11T12:00:00Z", adminToken).is(409, "at_unavailable")
	boards := decoded[myRanks](s.get("/leaderboard/my-rank?at=2026-03-11T12:00:00Z", adminToken).ok()).Boards
	same(t, "the boards that have one", spell(boards, func(b shownStanding) string { return b.Type }), "POINTS")
}

// Each instant reads the whole log, and two of them show what a member sent in between.
func TestAnInstantNeedsTheRoleRead(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=1")
	for _, route := range []string{"daily", "my-rank", "daily/users/A", "daily/export"} {
		path := "/leaderboard/" + route + "?at=2026-03-11T12:00:00Z"
		s.get(path, "").is(401, "missing_token")
		s.get(path, as("A")).is(403, "role_required")
		reply := s.get(path, tokenFor("auditor", "leaderboard:read")).ok()
		same(t, "how "+route+" is cached", reply.header.Get("Cache-Control"), "private, no-store")
	}
	same(t, "how the present list is cached", s.get("/leaderboard/daily", "").ok().header.Get("Cache-Control"), "no-cache")
}

func TestAReaderSendsInstantsToAFullInstance(t *testing.T) {
	p := startPair(postgresSite(t), "--redis-url="+servertest.OwnRedis(t).URL())
	for _, route := range []string{"daily", "my-rank"} {
		p.reader.get("/leaderboard/"+route+"?at=2026-03-11T00:00:00Z", adminToken).is(421, "not_on_reader")
	}
}
