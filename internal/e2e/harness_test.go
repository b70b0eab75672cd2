package e2e

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"leaderboard/cmd/leaderboard/cli"
	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver/servertest"
)

const (
	siteSecret = "the secret of the acceptance tests, 32+ bytes"
	// asProgram, when set, makes the test binary the program, for a test to kill.
	asProgram = "RUN_AS_LEADERBOARD"
	// patience only bounds a wait that has already failed.
	patience = 2 * time.Minute
)

// TestMain puts the host three hours east, so that any period taken from the
// host's zone instead of the board's shows up as a wrong board.
func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		cli.Main("dev", time.Now)
	}
	time.Local = time.FixedZone("UTC+3", 3*60*60)
	goleak.VerifyTestMain(suite{m})
}

// suite stops the shared servers before the check for leaked goroutines.
type suite struct{ *testing.M }

func (s suite) Run() int {
	defer testkit.Transport.CloseIdleConnections()
	return servertest.Main(s.M)
}

// site is one installation: a store and a clock that its servers share. The
// clock stands still between calls of setClock.
type site struct {
	t           *testing.T
	dataDir     string
	databaseURL string
	// nanos is the wall clock, and elapsed the monotonic one.
	nanos, elapsed atomic.Int64
	// clockBroken makes every reading of the clock panic.
	clockBroken atomic.Bool
	// Servers are started with long waits for Redis and for a publication, so that a slow
	// machine is not taken for an outage. A test that has one run out sets these first.
	usualOutageWait, usualPublicationWait bool
}

func sqliteSite(t *testing.T) *site {
	t.Parallel()
	s := &site{t: t, dataDir: t.TempDir()}
	s.setClock("2026-03-11T12:00:00Z") // a Wednesday
	return s
}

func postgresSite(t *testing.T) *site {
	s := sqliteSite(t)
	s.databaseURL = servertest.Postgres(t)
	return s
}

func onBothStores(t *testing.T, test func(*testing.T, *site)) {
	t.Parallel()
	t.Run("sqlite", func(t *testing.T) { test(t, sqliteSite(t)) })
	t.Run("postgres", func(t *testing.T) { test(t, postgresSite(t)) })
}

func (s *site) now() time.Time {
	if s.clockBroken.Load() {
		panic("the clock is broken")
	}
	return time.Unix(0, s.nanos.Load())
}

func (s *site) monotonic() time.Duration { return time.Duration(s.elapsed.Load()) }

// setClock and advance let time pass. Going back only sets the wall clock.
func (s *site) setClock(rfc3339 string) {
	s.advance(instant(rfc3339).Sub(time.Unix(0, s.nanos.Load())))
}

func (s *site) advance(by time.Duration) {
	s.elapsed.Add(int64(max(0, by)))
	s.stepClock(by)
}

// stepClock sets the wall clock wrong, or right again. No time passes.
func (s *site) stepClock(by time.Duration) { s.nanos.Add(int64(by)) }

// server is the real program, running in this process.
type server struct {
	*site
	url   string
	flags []string
	log   lockedBuffer
	// transport is not shared, since closing idle connections can fail a request
	// that another test has in flight. It is nil on a proxy in front of a server.
	transport *http.Transport
	// stop shuts the server down, waits for it and checks its exit status.
	stop func()
}

// start returns a ready server. Each of flags is a whole "--name=value".
func (s *site) start(flags ...string) *server {
	s.t.Helper()
	srv := s.launch(flags...)
	eventually(s.t, "the server is ready", func() bool { return srv.get("/health/ready", "").status == http.StatusOK })
	return srv
}

// launch returns as soon as the server listens.
func (s *site) launch(flags ...string) *server {
	s.t.Helper()
	srv := &server{site: s, flags: flags, transport: &http.Transport{DisableCompression: true, MaxIdleConnsPerHost: 16}}
	args := slices.Concat([]string{
		"serve", "--http-addr=127.0.0.1:0", "--data-dir=" + s.dataDir, "--database-url=" + s.databaseURL,
		"--jwt-secret=" + siteSecret, "--time-zone=UTC", "--no-auto-refresh",
		"--rate-limit-public=1000000", "--rate-limit-user=1000000",
	}, flags)
	ctx, cancel := context.WithCancel(context.Background())
	printed, stdout := io.Pipe()
	status := make(chan int, 1)
	host := cli.Host{Stdout: stdout, Stderr: &srv.log, Now: s.now, Monotonic: s.monotonic, Version: "dev"}
	if !s.usualOutageWait {
		host.ExtraOutageWait = patience
	}
	if !s.usualPublicationWait {
		host.ExtraPublicationWait = patience
	}
	go func() {
		status <- cli.Run(ctx, args, host)
		_ = stdout.Close()
	}()
	srv.stop = sync.OnceFunc(func() {
		// A connection that was opened and never used would hold up the shutdown.
		srv.transport.CloseIdleConnections()
		cancel()
		if code := <-status; code != 0 {
			s.t.Errorf("serve exited with status %d", code)
		}
		if log := srv.log.String(); s.t.Failed() {
			s.t.Logf("the server's log ends:\n%s", log[max(0, len(log)-1000):])
		}
	})
	s.t.Cleanup(srv.stop)

	line, _ := bufio.NewReader(printed).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, printed) }()
	url, listening := strings.CutPrefix(strings.TrimSpace(line), "Listening on ")
	if !listening {
		s.t.Fatalf("serve printed %q first", line)
	}
	srv.url = url
	return srv
}

func (s *server) restart() *server {
	s.t.Helper()
	s.stop()
	return s.start(s.flags...)
}

// command runs another command of the program to its end.
func (s *site) command(args ...string) (status int, stdout, stderr string) {
	var out, errOut lockedBuffer
	status = cli.Run(s.t.Context(), args, cli.Host{Stdout: &out, Stderr: &errOut, Now: s.now, Monotonic: s.monotonic, Version: "dev"})
	return status, out.String(), errOut.String()
}

// importFile runs the import command against the server.
func (s *server) importFile(args ...string) (status int, output string) {
	status, stdout, stderr := s.command(slices.Concat([]string{"import", "--url", s.url, "--token", adminToken}, args)...)
	return status, stdout + stderr
}

type lockedBuffer struct {
	mu  sync.Mutex
	buf bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buf.String()
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	err := testkit.Eventually(context.Background(), patience, what, func() error {
		if !holds() {
			return errors.New("it never held")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// same reports a difference and lets the test go on.
func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

// sure unwraps a result that only a broken test can fail to produce.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func instant(rfc3339 string) time.Time { return sure(time.Parse(time.RFC3339, rfc3339)) }
