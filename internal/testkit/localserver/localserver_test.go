package localserver_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/localserver/servertest"
)

func TestMain(m *testing.M) { os.Exit(servertest.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func connect(t *testing.T, url string) *pgx.Conn {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func TestEachTestDatabaseStartsEmpty(t *testing.T) {
	t.Parallel()
	for range 2 {
		_, err := connect(t, servertest.Postgres(t)).Exec(t.Context(), "CREATE TABLE once (n int)")
		must(t, err)
	}
}

func TestPostgresKeepsCommittedRowsThroughFaults(t *testing.T) {
	t.Parallel()
	pg := servertest.OwnPostgres(t)
	url, err := pg.CreateDatabase(t.Context())
	must(t, err)
	conn := connect(t, url)
	_, err = conn.Exec(t.Context(), "CREATE TABLE kept AS SELECT 7 AS n")
	must(t, err)

	must(t, pg.Pause())
	brief, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if err := conn.Ping(brief); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("an open session of a paused server gave %v, want no answer", err)
	}
	must(t, pg.Resume())

	for _, end := range []func() error{pg.Kill, pg.Stop} {
		must(t, end())
		must(t, pg.Start(t.Context()))
		var n int
		must(t, connect(t, url).QueryRow(t.Context(), "SELECT n FROM kept").Scan(&n))
		if n != 7 {
			t.Errorf("after a restart n = %d, want 7", n)
		}
	}
	if !strings.Contains(pg.Log(), "automatic recovery") {
		t.Errorf("Kill was not a crash:\n%s", pg.Log())
	}
}

func TestAClusterSpreadsKeysAndTakesBackAKilledNode(t *testing.T) {
	t.Parallel()
	cluster := servertest.OwnRedisCluster(t)
	must(t, cluster.Nodes[1].Kill())
	must(t, cluster.Nodes[1].Start(t.Context()))
	must(t, cluster.AwaitHealthy(t.Context()))

	options, err := redis.ParseClusterURL(cluster.URL())
	must(t, err)
	client := redis.NewClusterClient(options)
	defer client.Close()
	// These keys hash to slots 3300, 7365 and 15495, one in each third.
	for _, key := range []string{"b", "c", "a"} {
		must(t, client.Set(t.Context(), key, 1, 0).Err())
	}
	for _, node := range cluster.Nodes {
		options, err := redis.ParseURL(node.URL())
		must(t, err)
		one := redis.NewClient(options)
		if keys, err := one.DBSize(t.Context()).Result(); keys != 1 {
			t.Errorf("%s holds %d keys (%v), want 1", node.URL(), keys, err)
		}
		must(t, one.Close())
	}
}

func TestAServerThatFailsToStartSaysWhy(t *testing.T) {
	t.Parallel()
	servertest.Program(t, "redis-server")
	_, err := localserver.StartRedis(t.Context(), "--no-such-setting", "1")
	if err == nil || !strings.Contains(err.Error(), "no-such-setting") {
		t.Errorf("error = %v, want the server's complaint", err)
	}
}

func TestAMissingProgramIsNamed(t *testing.T) {
	t.Parallel()
	_, err := localserver.Find("no-such-program")
	if missing, ok := errors.AsType[*localserver.MissingError](err); !ok || missing.Program != "no-such-program" {
		t.Errorf("error = %v, want a MissingError", err)
	}
}

func TestAPausedServerDoesNotOutliveAKilledOwner(t *testing.T) {
	t.Parallel()
	if os.Getenv("BE_THE_OWNER") != "" {
		pg := servertest.OwnPostgres(t)
		must(t, pg.Pause())
		fmt.Println(pg.PID())
		time.Sleep(time.Minute)
		return
	}
	servertest.Program(t, "postgres")
	// Unlike t.TempDir, this folder is open to the user that Postgres runs as.
	dir, err := os.MkdirTemp("", "owner") //nolint:usetesting // See above.
	must(t, err)
	defer os.RemoveAll(dir)
	must(t, os.Chmod(dir, 0o755))

	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), "BE_THE_OWNER=1", "TMPDIR="+dir)
	output, err := owner.StdoutPipe()
	must(t, err)
	must(t, owner.Start())
	var pid int
	_, err = fmt.Fscan(bufio.NewReader(output), &pid)
	must(t, err)
	must(t, owner.Process.Kill())
	_ = owner.Wait()

	for deadline := time.Now().Add(time.Minute); ; time.Sleep(50 * time.Millisecond) {
		files, err := os.ReadDir(dir)
		must(t, err)
		state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", fmt.Sprint(pid)).Output()
		if len(files) == 0 && (len(state) == 0 || state[0] == 'Z') {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("left behind: files %v, process in state %q", files, state)
		}
	}
}
