package e2e

import (
	"strings"
	"testing"
)

func TestATimeZoneThatDiffersFromTheStoredOneIsWarnedOfWithTheRemedy(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		site.start().stop()
		s := site.start("--time-zone=Asia/Shanghai")
		eventually(t, "the last board is named", func() bool { return strings.Contains(s.log.String(), "PUT /boards/monthly") })
		same(t, "warnings", strings.Count(s.log.String(), "keeps its stored zone, UTC"), 3)

		s.admin("PUT", "/boards/daily", `{"timeZone": "Asia/Shanghai"}`)
		s = s.restart()
		eventually(t, "the last board is named", func() bool { return strings.Contains(s.log.String(), "PUT /boards/monthly") })
		same(t, "the amended board is named", strings.Contains(s.log.String(), "/boards/daily"), false)
	})
}

func TestASettingWithNoEffectIsWarnedOfWithWhatItNeeds(t *testing.T) {
	site := soleSite(t)
	plain := site.start()
	same(t, "a warning with plain settings", strings.Contains(plain.log.String(), "no effect"), false)
	plain.stop()

	t.Setenv("KAFKA_TOPIC_IN", "orders")
	t.Setenv("KAFKA_GROUP_ID", "leaderboard") // its default
	log := site.start("--redis-cluster", "--database-pool-size=8", "--identity-service-token=sesame", "--profile-interval=5s").log.String()
	for remedy, settings := range map[string]string{
		"set KAFKA_BROKERS": "KAFKA_TOPIC_IN", "set REDIS_URL": "REDIS_CLUSTER", "set DATABASE_URL": "DATABASE_POOL_SIZE",
		"set IDENTITY_SERVICE_URL": "IDENTITY_SERVICE_TOKEN, PROFILE_INTERVAL",
	} {
		_, rest, _ := strings.Cut(log, remedy)
		line, _, _ := strings.Cut(rest, "\n")
		same(t, "the warning to "+remedy+" names "+settings, strings.Contains(line, `"`+settings+`"`), true)
	}
	same(t, "a secret is logged", strings.Contains(log, "sesame"), false)
}

func TestAReplicaIsRefusedBesideSQLite(t *testing.T) {
	site := sqliteSite(t)
	status, _, stderr := site.command("serve", "--http-addr=127.0.0.1:0", "--data-dir="+site.dataDir, "--database-read-url=postgres://"+silentServer(t))
	same(t, stderr, status == 1 && strings.Contains(stderr, "DATABASE_READ_URL needs DATABASE_URL"), true)
}
