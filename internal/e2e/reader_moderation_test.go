package e2e

import (
	"net/http"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
	"leaderboard/internal/testkit/naive"
)

// comesToAgree waits until the reader gives the full instance's reply.
func (p pair) comesToAgree(paths ...string) {
	p.full.t.Helper()
	for _, path := range paths {
		eventually(p.full.t, "the reader agrees on "+path, func() bool {
			return p.reader.get("/leaderboard"+path, "").body == p.full.get("/leaderboard"+path, "").body
		})
	}
}

func TestWithoutRedisAReaderKeepsHiddenMembersAndDisabledBoardsOff(t *testing.T) {
	redis := servertest.OwnRedis(t)
	p := startPair(postgresSite(t), "--redis-url="+redis.URL())
	for _, ties := range []string{"shared", "dense", "earliest"} {
		p.full.define(ties, naive.Board{Metric: "points", Formula: "sum", Window: "all", Ties: ties})
	}
	p.full.send(append(points("A=9 B=7 C=7 D=7 E=5 F=1"), named("B", "Secret Name"))...)
	for _, liker := range []string{"A", "B", "F"} {
		p.full.call("PUT", "/leaderboard/shared/likes/C", as(liker), "").ok()
	}
	p.full.refresh()
	p.full.hide("A")
	same(t, "likes from Redis", spell(p.reader.list("shared").Rankings, likesOf), "0 2 0 0 0")
	p.full.admin("DELETE", "/members/A/hidden", "")
	same(t, "likes after unhiding", spell(p.reader.list("shared").Rankings, likesOf), "0 0 3 0 0 0")

	p.full.hide("A")
	p.full.admin("DELETE", "/members/B", "")
	sure(0, redis.Kill())
	p.reader.shows("shared", "1:C=7 1:D=7 3:E=5 4:F=1")
	same(t, "likes from the database", spell(p.reader.list("shared").Rankings, likesOf), "1 0 0 0")
	p.agree("", "", "/shared", "/dense", "/earliest", "/shared?offset=2")

	p.full.hide("D")
	p.full.admin("DELETE", "/members/B/hidden", "")
	p.reader = p.reader.restart()
	same(t, "the nickname is shown", strings.Contains(p.reader.get("/leaderboard/shared", "").ok().body, "Secret"), false)
	p.reader.shows("shared", "1:B=7 1:C=7 3:E=5 4:F=1")
	p.full.configure("switch", `{"type":"daily","enabled":false}`)
	p.comesToAgree("/daily", "")
	p.reader.get("/leaderboard/daily", "").is(http.StatusForbidden, "")
}

func TestWithoutRedisAReaderRefusesWhatItCannotCorrect(t *testing.T) {
	redis := servertest.OwnRedis(t)
	p := startPair(postgresSite(t), "--redis-url="+redis.URL())
	p.full.define("points", pointsBoard)
	p.full.define("cup", naive.Board{Metric: "points", Formula: "sum", Window: "season", StartAt: instant("2026-03-01T00:00:00Z"), EndAt: instant("2026-03-12T00:00:00Z")})
	p.full.send(append(points("A=9 B=7"), named("B", "Bea"))...)
	p.full.setClock("2026-03-14T12:00:00Z")
	p.full.refresh()
	p.full.hide("A")
	p.reader.shows("cup", "2:B=7")
	sure(0, redis.Kill())
	p.reader.get("/leaderboard/cup", "").is(http.StatusServiceUnavailable, "ranks_unavailable")
	p.reader.shows("points", "1:B=7")
}

func TestAReaderDropsACopyFromBeforeAMemberWasHidden(t *testing.T) {
	site := postgresSite(t)
	site.usualPublicationWait = true
	p := startPair(site, "--redis-url="+servertest.Redis(t))
	p.full.send(leaders("A=9 B=4")...)
	p.full.refresh()
	p.full.stop()
	p.reader.shows("daily", "1:A=9 2:B=4")

	site.start().hide("A") // This instance publishes nothing, like one that dies after the commit.
	eventually(t, "the copy is refused", func() bool { return p.reader.get("/leaderboard/daily", "").status == http.StatusServiceUnavailable })
	p.reader.get("/leaderboard/my-rank", as("A")).is(http.StatusServiceUnavailable, "ranks_unavailable")
	p.full = site.start(p.full.flags...)
	p.comesToAgree("/daily")
	p.reader.shows("daily", "1:B=4")
}
