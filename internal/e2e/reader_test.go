package e2e

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"

	goredis "github.com/redis/go-redis/v9"

	"leaderboard/internal/testkit/localserver/servertest"
	"leaderboard/internal/testkit/naive"
)

// pair is a full instance and a reader of its boards.
type pair struct{ full, reader *server }

func startPair(site *site, redis ...string) pair {
	return pair{site.start(redis...), site.start(append(redis, "--role=reader")...)}
}

// agree checks that the reader gives the full instance's very bytes.
func (p pair) agree(token string, paths ...string) {
	p.full.t.Helper()
	for _, path := range paths {
		got, want := p.reader.get("/leaderboard"+path, token), p.full.get("/leaderboard"+path, token)
		same(p.full.t, path, fmt.Sprint(got.status, got.body), fmt.Sprint(want.status, want.body))
	}
}

func redisAt(t *testing.T, url string) *goredis.Client {
	client := goredis.NewClient(sure(goredis.ParseURL(url)))
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func TestAReaderOnARedisClusterMatchesAFullInstanceUnderEveryTieRule(t *testing.T) {
	site, c := postgresSite(t), newGenerator(propertySeed)
	p := startPair(site, "--redis-url="+servertest.OwnRedisCluster(t).URL(), "--redis-cluster")
	second, slugs := site.start(p.full.flags...), []string{"daily"}
	for _, ties := range []string{"shared", "dense", "earliest"} {
		p.full.define(ties, naive.Board{Metric: "points", Formula: "sum", Window: "all", Ties: ties})
		p.full.define(ties+"-asc", naive.Board{Metric: "points", Formula: "best", Window: "day", Ties: ties, Order: "asc"})
		slugs = append(slugs, ties, ties+"-asc")
	}
	p.full.define("cup", naive.Board{Metric: "points", Formula: "sum", Window: "season", StartAt: instant("2026-03-01T00:00:00Z"), EndAt: instant("2026-03-12T00:00:00Z")})
	p.full.admin("POST", "/virtual-accounts/generate", `{"count":6,"minScore":0,"maxScore":12}`)
	p.full.configure("virtual-ranking", `{"enabled":true,"accountCount":6}`)
	p.full.send(scored("huge", "899999999999999.0001"), scored("large", "899999999999999"), scored("13812345678", "3"))

	for round, now := range []string{"11T12", "11T13", "11T14", "13T01", "13T02"} {
		site.setClock("2026-03-" + now + ":00:00Z")
		events := c.round(site.now(), 120)
		p.full.post(events...)
		members := []string{"nobody", "large", "13812345678"}
		for _, e := range events[:6] {
			members = append(members, cmp.Or(e.UserID, "nobody"))
		}
		p.full.call("PUT", "/leaderboard/shared/likes/"+url.PathEscape(members[4]), as("large"), "")
		p.full.admin([]string{"PUT", "DELETE", "PUT"}[round%3], "/members/"+[]string{"huge", "large"}[round/3]+"/hidden", "")
		[]*server{p.full, second}[round%2].refresh()
		p.full.get("/leaderboard", "", second.get("/leaderboard", "").position()...)

		p.agree("", "", "/nope", "/daily?period=2030-01-01", "/daily?includeVirtual=false")
		for _, slug := range append(slugs, "cup") {
			p.agree("", "/"+slug+"?limit=100", "/"+slug+"?limit=4&offset=3")
			for _, member := range members {
				p.agree(as(member), "/"+slug+"/around-me?radius=2")
			}
		}
		for _, member := range members {
			p.agree(as(member), "/my-rank")
		}
	}
	same(t, "the cup", state(p.reader.list("cup").Period), "FINALIZED revision 1 outdated true")
	for path := range strings.FieldsSeq("daily/friends daily/stream daily?period=previous daily?city=1 my-rank?scope=city config") {
		p.reader.get("/leaderboard/"+path, adminToken).is(http.StatusMisdirectedRequest, "not_on_reader")
	}
}

func TestAReaderShowsTheLatestRefreshAndAnAdminsChange(t *testing.T) {
	redisURL := servertest.Redis(t)
	p := startPair(postgresSite(t), "--redis-url="+redisURL)
	p.full.send(append(leaders("A=9 B=4"), named("A", "Secret Name"))...)
	p.full.refresh()
	p.full.send(leaders("C=5")...)
	p.reader.shows("daily", "1:A=9 2:B=4")

	p.full.admin("DELETE", "/members/A", "")
	p.reader.shows("daily", "1:C=5 2:B=4")
	client := redisAt(t, redisURL)
	for _, key := range client.Keys(t.Context(), "*").Val() {
		if held := fmt.Sprint(client.HGetAll(t.Context(), key).Val()); strings.Contains(held, "Secret Name") || client.TTL(t.Context(), key).Val() <= 0 {
			t.Errorf("%s holds the erased nickname, or never expires", key)
		}
	}
	p.full.configure("switch", `{"type":"daily","enabled":false}`)
	eventually(t, "the board is disabled", func() bool { return p.reader.get("/leaderboard/daily", "").status == http.StatusForbidden })
}

func TestAnErasureClearsRedisThoughTheManifestIsLost(t *testing.T) {
	redisURL := servertest.Redis(t)
	s, client := postgresSite(t).start("--redis-url="+redisURL), redisAt(t, redisURL)
	s.send(append(leaders("A=9"), named("A", "Secret Name"))...)
	s.refresh()
	s.stop()
	same(t, "manifests lost", client.Del(t.Context(), client.Keys(t.Context(), "leaderboard:config:*").Val()...).Val(), 1)
	s.start(s.flags...).admin("DELETE", "/members/A", "")
	for _, key := range client.Keys(t.Context(), "*").Val() {
		same(t, key+" holds the nickname", strings.Contains(fmt.Sprint(client.HGetAll(t.Context(), key).Val()), "Secret Name"), false)
	}
}

func TestOnlyChangedEntriesArePublished(t *testing.T) {
	redis := servertest.OwnRedis(t)
	p, client := startPair(postgresSite(t), "--redis-url="+redis.URL()), redisAt(t, redis.URL())
	p.full.define("points", naive.Board{Metric: "points", Formula: "sum", Window: "all"})
	received := func(events ...naive.Event) (bytes int) {
		p.full.send(events...)
		client.ConfigResetStat(t.Context())
		p.full.refresh()
		_, _ = fmt.Sscan(client.InfoMap(t.Context(), "stats").Item("Stats", "total_net_input_bytes"), &bytes)
		return bytes
	}
	var everyone []naive.Event
	for i := range 10_000 {
		everyone = append(everyone, scored(fmt.Sprint("m", i), fmt.Sprint(i)))
	}
	if all, one := received(everyone...), received(scored("m7", "1")); one*5 > all {
		t.Errorf("one change sent %d bytes to Redis, and 10,000 sent %d", one, all)
	}
	p.agree(as("m7"), "/my-rank", "/points/around-me")
}

func TestWhatRedisLosesIsNeverShownAsUnrankedAndIsMended(t *testing.T) {
	redis := servertest.OwnRedis(t)
	site := postgresSite(t)
	site.usualPublicationWait = true
	p, client := startPair(site, "--redis-url="+redis.URL()), redisAt(t, redis.URL())
	p.full.send(append(leaders("A=9 B=4 C=4"), named("B", "Bea"))...)
	p.full.refresh()
	p.full.send(named("B", "Beatrice"))
	p.full.call("PUT", "/leaderboard/daily/likes/B", as("A"), "").ok()
	p.full.refresh()
	want := p.full.get("/leaderboard/my-rank", as("B")).body
	rightOrRefused := func() {
		t.Helper()
		if a := p.reader.get("/leaderboard/my-rank", as("B")); a.status != http.StatusServiceUnavailable {
			same(t, "my-rank", a.body, want)
		}
		p.agree("", "", "/daily", "/weekly?offset=1")
	}
	for _, pattern := range []string{"leaderboard:daily:*:user:*", "leaderboard:daily:*:rankings:*", "leaderboard:members:*", "*"} {
		client.Del(t.Context(), client.Keys(t.Context(), pattern).Val()...)
		rightOrRefused()
		p.full.refresh()
		p.agree(as("B"), "/my-rank", "/daily/around-me")
	}

	site.usualOutageWait = true
	p = pair{p.full.restart(), p.reader.restart()}
	for _, outage := range [][2]func() error{{redis.Pause, redis.Resume}, {redis.Kill, func() error { return redis.Start(t.Context()) }}} {
		sure(0, outage[0]())
		p.reader.get("/leaderboard/my-rank", as("B")).is(http.StatusServiceUnavailable, "ranks_unavailable")
		rightOrRefused()
		p.full.refresh()
		same(t, "readiness", strings.Contains(p.reader.get("/health/ready", "").ok().body, `"degraded"`), true)
		sure(0, outage[1]())
		eventually(t, "it has mended itself", func() bool { return p.reader.get("/leaderboard/my-rank", as("B")).body == want })
	}
}

func TestAReaderNeverShowsAHalfPublishedBoard(t *testing.T) {
	p := startPair(postgresSite(t), "--redis-url="+servertest.OwnRedis(t).URL())
	p.full.define("points", naive.Board{Metric: "points", Formula: "sum", Window: "all"})
	everyoneScores := func() {
		var events []naive.Event
		for i := range 3000 {
			events = append(events, scored(fmt.Sprint("m", i), "1"))
		}
		p.full.send(events...)
		p.full.refresh()
	}
	everyoneScores()
	ctx, stop := context.WithCancel(t.Context())
	var reading sync.WaitGroup
	reading.Go(func() {
		for ctx.Err() == nil {
			a := p.reader.get("/leaderboard/my-rank?board=points", as("m1500"))
			if a.status != http.StatusServiceUnavailable {
				same(t, "the rank that everyone shares", decoded[myRanks](a.ok()).Boards[0].Rank, 1)
			}
		}
	})
	for range 5 {
		everyoneScores()
	}
	stop()
	reading.Wait()
}

func TestAPastPeriodComesFromRedisAndThenFromTheReplica(t *testing.T) {
	site, redis := postgresSite(t), servertest.OwnRedis(t)
	s := site.start("--redis-url="+redis.URL(), "--database-read-url="+site.databaseURL)
	s.send(leaders("A=9")...)
	s.setClock("2026-03-14T12:00:00Z")
	s.refresh()
	for _, result := range []string{"miss", "hit"} {
		s = s.restart()
		s.shows("daily?period=2026-03-11", "1:A=9")
		eventually(t, "Redis counts a "+result, func() bool {
			return !strings.Contains(s.get("/metrics", adminToken).body, `cache_lookups_total{result="`+result+`",tier="redis"} 0`)
		})
	}
	client := redisAt(t, redis.URL())
	for _, key := range client.Keys(t.Context(), "*:revision:*").Val() {
		client.SetRange(t.Context(), key, 12, "damage")
	}
	s = s.restart()
	s.shows("daily?period=2026-03-11", "1:A=9")
	sure(0, redis.Kill())
	s.restart().shows("daily?period=2026-03-11", "1:A=9")
}
