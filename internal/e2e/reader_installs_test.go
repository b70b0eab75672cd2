package e2e

import (
	"net/http"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
)

func (s *server) comesToLog(text string) {
	s.t.Helper()
	eventually(s.t, "it logs "+text, func() bool { return strings.Contains(s.log.String(), text) })
}

func secondPostgresSite(first *site) *site {
	s := &site{t: first.t, dataDir: first.t.TempDir(), databaseURL: servertest.Postgres(first.t)}
	s.nanos.Store(first.nanos.Load())
	return s
}

func TestTwoInstallsOnOneRedisEachServeTheirOwnBoards(t *testing.T) {
	ours, redis := postgresSite(t), "--redis-url="+servertest.Redis(t)
	a, b := startPair(ours, redis), startPair(secondPostgresSite(ours), redis)
	a.full.send(append(leaders("A=9"), named("A", "Ann"))...)
	b.full.send(append(leaders("B=4"), named("B", "Bea"))...)
	for range 2 {
		a.full.refresh()
		b.full.refresh()
		a.reader.shows("daily", "1:A=9")
		b.reader.shows("daily", "1:B=4")
		a.agree(as("A"), "/my-rank")
		b.agree(as("B"), "/my-rank")
	}
	for _, s := range []*server{a.full, a.reader, b.full, b.reader} {
		s.comesToLog("another install uses this Redis")
	}
}

func TestAReaderWhoseDatabaseHasPublishedNothingServesNothing(t *testing.T) {
	ours, redis := postgresSite(t), "--redis-url="+servertest.Redis(t)
	ours.start()
	other := secondPostgresSite(ours).start(redis)
	other.send(leaders("A=9")...)
	other.refresh()
	reader := ours.launch(redis, "--role=reader")
	reader.get("/leaderboard/daily", "").is(http.StatusServiceUnavailable, "")
	reader.get("/leaderboard/my-rank", as("A")).is(http.StatusServiceUnavailable, "")
	reader.comesToLog("another install uses this Redis")
}

func TestACloneOfADatabaseLeavesTheOriginalsCopyAlone(t *testing.T) {
	ours, redis := postgresSite(t), "--redis-url="+servertest.Redis(t)
	original, clone := startPair(ours, redis), secondPostgresSite(ours)
	original.full.send(leaders("A=9")...)
	original.full.refresh()
	clone.start().stop()
	db := ours.database()
	defer func() { _ = db.Close() }()
	ours.eachValue(db, `SELECT value FROM cursors WHERE name = 'reader-install'`, func(_ string, name []byte) {
		clone.onDatabase(`INSERT INTO cursors (name, value) VALUES ('reader-install', '` + string(name) + `')`)
	})

	clone.usualPublicationWait = true
	reader := clone.launch(redis, "--role=reader")
	reader.get("/leaderboard/my-rank", as("A")).is(http.StatusServiceUnavailable, "ranks_unavailable")
	copied := pair{clone.start(redis), reader}
	copied.full.send(leaders("B=4")...)
	copied.full.refresh()
	copied.full.comesToLog("publishing under a new name")
	original.agree(as("A"), "/my-rank", "/daily")
	copied.comesToAgree("/daily")
}

func TestTwoInstallsOnOneRedisCacheTheirOwnRevisions(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		redisURL := servertest.Redis(t)
		for _, s := range []*server{site.start("--redis-url=" + redisURL), secondPostgresSite(site).start("--redis-url=" + redisURL)} {
			s.send(leaders("A=9")...)
			s.setClock("2026-03-14T12:00:00Z")
			s.refresh()
			s.restart().shows("daily?period=2026-03-11", "1:A=9")
		}
		installs := map[string]bool{}
		for _, key := range redisAt(t, redisURL).Keys(t.Context(), "leaderboard:daily:2026-03-11:revision:*").Val() {
			installs[strings.Split(key, ":")[4]] = true
		}
		same(t, "installs with a revision of their own", len(installs), 2)
	})
}
