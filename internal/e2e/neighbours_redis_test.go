package e2e

import (
	"context"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/localserver/servertest"
)

// comesToRank adds a point for A, and waits until the reader gives A's new standing.
func (p pair) comesToRank() {
	scores := func(s *server) string {
		return asJSON(decoded[struct {
			Boards []struct{ Rank, EffectiveScore int }
		}](s.get("/leaderboard/my-rank?board=points", as("A"))))
	}
	p.full.send(scored("A", "1"))
	eventually(p.full.t, "the reader agrees", func() bool {
		p.full.refresh()
		return scores(p.reader) == scores(p.full)
	})
	p.full.comesToReport("redis", "up", "")
	p.reader.comesToReport("redis", "up", "")
	p.reader.comesToReport("copy", "up", "")
}

func TestReadersFollowASentinelThroughAFailover(t *testing.T) {
	site, primary := postgresSite(t), servertest.OwnRedis(t)
	replica := redisAt(t, servertest.Own(t, primary.StartReplica).URL())
	eventually(t, "the replica follows", func() bool { return strings.Contains(replica.Info(t.Context()).Val(), "master_link_status:up") })
	sentinel := servertest.Own(t, func(ctx context.Context) (*localserver.Proxy, error) { return localserver.StartSentinel(ctx, primary) })
	site.usualOutageWait = true
	p := startPair(site, "--redis-url="+sentinel.URL)
	p.full.define("points", pointsBoard)
	stopTraffic := p.full.startTraffic()
	p.comesToRank()
	sure(0, primary.Kill())
	p.comesToRank()
	standing := stopTraffic()
	p.full.refresh()
	p.reader.comesToShow("traffic", standing)

	plain, _, _ := strings.Cut(sentinel.URL, "?")
	site.start("--redis-url="+plain).comesToReport("redis", "down", "master_name")
}

func TestHealthNamesWhatRedisRefuses(t *testing.T) {
	site, address := postgresSite(t), servertest.Redis(t)
	admin := redisAt(t, address)
	sure(0, admin.ACLSetUser(t.Context(), "boards", "on", ">secret", "~leaderboard:*", "+@read", "+@write", "+@connection").Err())
	p := startPair(site, "--redis-url="+strings.Replace(address, "//", "//boards:secret@", 1))
	p.full.define("points", pointsBoard)
	p.full.comesToReport("redis", "down", "user has no permissions to run the 'eval'")
	p.reader.comesToReport("copy", "down", "no current copy")

	sure(0, admin.ACLSetUser(t.Context(), "boards", "+eval", "-hdel").Err())
	p.full.comesToReport("redis", "down", "HDEL")
	sure(0, admin.ACLSetUser(t.Context(), "boards", "+hdel", "-hmget").Err())
	p.reader.comesToReport("redis", "down", "'hmget'")
	sure(0, admin.ACLSetUser(t.Context(), "boards", "+hmget").Err())
	sure(0, admin.ConfigSet(t.Context(), "maxmemory", "1").Err())
	p.full.comesToReport("redis", "down", "OOM")
	sure(0, admin.ConfigSet(t.Context(), "maxmemory", "0").Err())
	p.comesToRank()
}

func TestAReaderWorksWithADistantRedis(t *testing.T) {
	site, address := postgresSite(t), servertest.Redis(t)
	distant := sure(localserver.StartRelay(strings.TrimPrefix(address, "redis://"), 80*time.Millisecond))
	t.Cleanup(func() { _ = distant.Close() })
	full := site.start("--redis-url=" + address + "/1")
	site.usualOutageWait = true
	p := pair{full, site.start("--redis-url=redis://"+distant.Addr()+"/1", "--role=reader")}
	p.full.define("points", pointsBoard)
	p.comesToRank()
}
