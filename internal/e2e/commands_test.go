package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheTokenCommandSharesTheGeneratedSecret(t *testing.T) {
	s := sqliteSite(t).start("--jwt-secret=")
	status, stdout, stderr := s.command("token", "--data-dir", s.dataDir, "--sub", "ops", "--role", "admin")
	same(t, "exit status, with "+stderr, status, 0)
	s.restart().get("/leaderboard/config", strings.TrimSuffix(stdout, "\n")).ok()

	secrets := sure(filepath.Glob(filepath.Join(s.dataDir, "*secret*")))
	same(t, "modes of the secret files", spell(secrets, func(file string) string { return sure(os.Stat(file)).Mode().String() }), "-rw-------")
}

func TestServeRefusesSettingsThatItCannotRunSafely(t *testing.T) {
	site := postgresSite(t)
	for setting, flags := range map[string][]string{
		"JWT_SECRET": {"--time-zone=UTC"},
		"32":         {"--time-zone=UTC", "--jwt-secret=short"},
		"TIME_ZONE":  {"--jwt-secret=" + siteSecret},
		"time zone":  {"--jwt-secret=" + siteSecret, "--time-zone=Mars/Base"},
	} {
		status, _, stderr := site.command(append([]string{"serve", "--http-addr=127.0.0.1:0", "--database-url=" + site.databaseURL}, flags...)...)
		same(t, "a failure that names "+setting+" in "+stderr, status != 0 && strings.Contains(stderr, setting), true)
	}
}

func TestMigratingTwiceIsHarmless(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		for range 2 {
			status, _, stderr := site.command("migrate", "--data-dir="+site.dataDir, "--database-url="+site.databaseURL)
			same(t, "exit status, with "+stderr, status, 0)
		}
		site.withLeaders("A=1").shows("daily", "1:A=1")
	})
}

func TestTheDemoPlantsInAFolderOfItsOwnAndTouchesNothingElse(t *testing.T) {
	site := sqliteSite(t)
	s := site.start("--demo", "--database-url=postgres://127.0.0.1:1/real", "--kafka-brokers=127.0.0.1:1")
	eventually(t, "it has history", func() bool { return !s.list("daily").LastRefreshedAt.IsZero() })
	same(t, "yesterday's top", len(s.list("daily?period=previous").Rankings), 30)
	before := s.list("daily").Rankings.String()
	eventually(t, "it goes on planting", func() bool { return s.list("daily").Rankings.String() != before })
	same(t, "readiness", strings.Contains(s.get("/health/ready", "").body, `"kafka":"disabled"`), true)
	s.get("/leaderboard/config", adminToken).is(401, "")
	s.stop()
	site.start().shows("daily", "")
}
