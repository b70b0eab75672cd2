package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/alecthomas/kong"

	"leaderboard/cmd/leaderboard/cli"
	"leaderboard/internal/adapter/httpapi"
	"leaderboard/internal/adapter/telemetry"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/testkit/localserver/servertest"
	"leaderboard/internal/testkit/naive"
)

// The handler is called directly, since a socket here has only a loopback peer.
func TestAnAddressIsLimitedAsFarAsItCanBeBelieved(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name, peer, forwarded string // # is another number in each request
		limited               bool
	}{
		{"a direct client", "192.0.2.1", "", true},
		{"a direct client who claims to be many", "192.0.2.1", "198.51.100.#", true},
		{"a direct client who claims to be local", "192.0.2.1", "127.0.0.1", true},
		{"one client of a trusted proxy", "10.0.0.1", "192.0.2.1", true},
		{"one who adds to the proxy's header", "10.0.0.1", "198.51.100.#, 192.0.2.1", true},
		{"one who adds nonsense", "10.0.0.1", "x#, 192.0.2.1", true},
		{"one behind two trusted proxies", "10.0.0.1", "192.0.2.1, 10.0.0.#", true},
		{"one who moves within an IPv6 network", "10.0.0.1", "2001:db8::#", true},
		{"many clients of a trusted proxy", "10.0.0.1", "192.0.2.#", false},
		{"a private proxy that is not trusted", "172.16.0.1", "192.0.2.1", false},
		{"a program on this host", "127.0.0.1", "", false},
	} {
		log := slog.New(slog.DiscardHandler)
		api := httpapi.New(httpapi.Options{
			Monitor: telemetry.NewMetrics(), Log: log, Freshness: projection.New(nil, time.Now, log),
			PublicRate: 1, TrustedProxies: []netip.Prefix{netip.MustParsePrefix("10.0.0.0/24")},
		})
		limited := false
		for i := range 200 {
			request, reply := httptest.NewRequest(http.MethodGet, "/anything", nil), httptest.NewRecorder()
			if request.RemoteAddr = c.peer + ":4000"; c.forwarded != "" {
				request.Header.Set("X-Forwarded-For", strings.ReplaceAll(c.forwarded, "#", fmt.Sprint(i+1)))
			}
			api.ServeHTTP(reply, request)
			limited = limited || reply.Code == http.StatusTooManyRequests && reply.Header().Get("Retry-After") == "1"
		}
		same(t, c.name+" is limited", limited, c.limited)
	}
}

func TestMembersBehindOneAddressEachHaveALimitAndServicesNeedNone(t *testing.T) {
	s := sqliteSite(t).start("--rate-limit-public=1", "--rate-limit-user=1", "--trusted-proxies=127.0.0.0/8")
	myRank := func(token string) answer { return s.get("/leaderboard/my-rank", token, "X-Forwarded-For", "192.0.2.1") }
	eventually(t, "a member is limited", func() bool { return myRank(as("eager")).status == 429 })
	for i := range 30 {
		myRank(as(fmt.Sprint("m", i))).ok()
		myRank(tokenFor("backend", "leaderboard:read")).ok()
	}
}

func TestWritesPastTheQueueAreRefusedAndNotStored(t *testing.T) {
	site, postgres := sqliteSite(t), servertest.OwnPostgres(t)
	site.databaseURL = sure(postgres.CreateDatabase(t.Context()))
	s := site.withPoints("")
	same(t, "pausing Postgres", postgres.Pause(), nil)
	requests, outcomes := 0, make(chan string, 200)
	for ; len(outcomes) == 0 && requests < cap(outcomes); requests++ {
		time.Sleep(20 * time.Millisecond) // to stop soon after the queue is full
		// One new event, and what is cheapest to queue: 9,999 empty ones.
		body := "[" + asJSON(scored("A", "1")) + strings.Repeat(",{}", 9_999) + "]"
		go func() {
			reply := s.open("POST", "/events", adminToken, body)
			defer reply.Body.Close()
			text, _ := io.ReadAll(reply.Body)
			outcomes <- fmt.Sprintf("%d %s %t", reply.StatusCode, reply.Header.Get("Retry-After"), strings.Contains(string(text), "write_queue_full"))
		}()
	}
	same(t, "the first answer", <-outcomes, "429 1 true")
	s.shows("points", "")
	same(t, "resuming Postgres", postgres.Resume(), nil)
	stored := 0
	for range requests - 1 {
		if outcome := <-outcomes; outcome != "429 1 true" {
			same(t, "a queued request", outcome, "422  false")
			stored++
		}
	}
	s.shows("points", fmt.Sprint("1:A=", stored))
}

// wire is a connection on which a test speaks HTTP step by step.
type wire struct {
	*net.TCPConn
	replies *bufio.Reader
}

func (s *server) dial(head, token string) wire {
	conn := sure(net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))).(*net.TCPConn)
	s.t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(patience))
	sure(fmt.Fprintf(conn, "%s\r\nHost: test\r\nAuthorization: Bearer %s\r\n\r\n", head, token))
	return wire{conn, bufio.NewReader(conn)}
}

// offer announces a body. The server answers 100 when it starts to read it.
func (s *server) offer(size int, token string) wire {
	return s.dial(fmt.Sprintf("POST /events HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d", size), token)
}

// status reads a reply's status and Retry-After.
func (w wire) status() string {
	reply, err := http.ReadResponse(w.replies, nil)
	if err != nil {
		return err.Error()
	}
	defer reply.Body.Close()
	return strings.TrimSpace(fmt.Sprint(reply.StatusCode, " ", reply.Header.Get("Retry-After")))
}

func TestLargeBodiesHold32MiBForEachCallerAnd64InAllAndSmallWritesPassThem(t *testing.T) {
	s := sqliteSite(t).withPoints("")
	chunked := func(padding int, token string) wire {
		w, body := s.dial("POST /events HTTP/1.1\r\nTransfer-Encoding: chunked", token), asJSON(scored("A", "1"))+strings.Repeat(" ", padding)
		sure(fmt.Fprintf(w, "%x\r\n%s\r\n0\r\n\r\n", len(body), body))
		return w
	}
	held := []wire{s.offer(32<<20, adminToken), s.offer(32<<20, tokenFor("second", "ingest"))}
	same(t, "two callers", spell(held, wire.status), "100 100")
	refused := []wire{s.offer(1<<20, adminToken)}
	for _, w := range held {
		// The write returns once all but what the sockets buffer has been read.
		sure(0, w.SetWriteBuffer(64<<10))
		sure(w.Write(make([]byte, 32<<20-1)))
	}
	s.send(scored("A", "1"))
	same(t, "a small body of unknown length", chunked(0, adminToken).status(), "200")
	refused = append(refused, chunked(16<<20, tokenFor("third", "ingest"))) // sent whole before the reply is read
	same(t, "the first caller again, and a third", spell(refused, wire.status), "429 1 429 1")

	_ = held[0].Close()
	for range 3 {
		same(t, "a large body once there is room", chunked(20<<20, adminToken).status(), "200")
	}
	_ = held[1].Close()
	s.shows("points", "1:A=5")
}

func TestBrowsersMayCallOnlyFromTheOriginsSet(t *testing.T) {
	const app, other = "https://app.example", "https://other.example"
	site := sqliteSite(t)
	for setting, want := range map[string]string{"": "|| ||", app: app + "|" + app + "|Authorization ||"} {
		s := site.start("--cors-origins=" + setting)
		same(t, "allowed under "+setting, spell([]string{app, other}, func(origin string) string {
			preflight := s.open("OPTIONS", "/leaderboard/daily/likes/A", "", "",
				"Origin", origin, "Access-Control-Request-Method", "PUT", "Access-Control-Request-Headers", "authorization")
			defer preflight.Body.Close()
			return s.get("/leaderboard/daily", "", "Origin", origin).ok().header.Get("Access-Control-Allow-Origin") + "|" +
				preflight.Header.Get("Access-Control-Allow-Origin") + "|" + preflight.Header.Get("Access-Control-Allow-Headers")
		}), want)
		s.stop()
	}
}

func TestAStreamThatIsNotReadIsDroppedAlone(t *testing.T) {
	s := sqliteSite(t).withPoints("")
	var events []naive.Event
	for i := range 100 {
		profile := named(fmt.Sprint("m", i), strings.Repeat("n", 200))
		profile.Avatar = "https://img.example/" + strings.Repeat("a", 2000)
		events = append(events, profile, scored(profile.UserID, "1"))
	}
	s.send(events...)
	attentive, stalled := s.stream("daily/stream"), s.dial("GET /leaderboard/points/stream?limit=100 HTTP/1.1", adminToken)
	same(t, "the stream opens", strings.TrimSpace(sure(stalled.replies.ReadString('\n'))), "HTTP/1.1 200 OK")
	eventually(t, "the stalled stream is dropped", func() bool {
		s.send(scored("m0", "1"))
		time.Sleep(200 * time.Millisecond) // a stream sends no more often
		return s.gauges("open_streams") == "1"
	})
	s.send(leaders("A=1")...)
	attentive.until("1:A=1")
}

func TestAShutdownServesThroughItsDelayAndFinishesWhatItBegan(t *testing.T) {
	s := sqliteSite(t).withPoints("")
	s.stop()
	s = s.start("--shutdown-delay=3s")
	body := asJSON(scored("A", "7"))
	inFlight, stream := s.offer(len(body), adminToken), s.stream("points/stream")
	same(t, "the request has begun", inFlight.status(), "100")
	stream.until("")
	go s.stop()
	eventually(t, "it is not ready", func() bool { return s.get("/health/ready", "").status == 503 })
	s.send(scored("B", "1"))
	same(t, "leaderboard_ready", s.gauges("ready"), "0")
	stream.until("1:B=1")
	stream.ends() // the delay is over
	sure(io.WriteString(inFlight, body))
	same(t, "the request in flight", inFlight.status(), "200")
	s.stop()
	s.start().shows("points", "1:A=7 2:B=1")
}

const password = "hunter2"

func TestNoSecretIsLoggedWhenEverythingAroundFails(t *testing.T) {
	site, silent := soleSite(t), silentServer(t)
	site.databaseURL = servertest.Postgres(t)
	database := sure(url.Parse(site.databaseURL))
	databasePassword, _ := database.User.Password()
	database.User = url.UserPassword(database.User.Username(), password)
	status, _, refusal := site.command("migrate", "--database-url="+database.String())
	same(t, "the status with a wrong password", status, 1)
	web := "http://user:" + password + "@" + silent + "/?key=" + password
	t.Setenv("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT", web)
	t.Setenv("OTEL_EXPORTER_OTLP_HEADERS", "authorization="+password)
	site.usualOutageWait = true
	s := site.start("--log-level=debug", "--jwt-secret-previous="+strings.Repeat(password, 5), "--jwt-jwks-url="+web, "--jwt-issuer="+siteIssuer,
		"--database-read-url=postgres://user:"+password+"@"+silent+"/db", "--redis-url=redis://:"+password+"@"+silent,
		"--kafka-brokers="+silent, "--kafka-sasl-mechanism=PLAIN", "--kafka-sasl-username=user", "--kafka-sasl-password="+password,
		"--referral-service-url="+web, "--referral-service-token="+password)
	replies := s.call("POST", "/leaderboard/config/refresh", adminToken, "").body + s.get("/leaderboard/my-rank?token="+password, password).body +
		s.get("/health/ready", "").body + s.admin("GET", "/metrics", "").body
	eventually(t, "Kafka's failure is logged", func() bool { return strings.Contains(s.log.String(), "Kafka") })
	s.stop()
	log := s.log.String()
	for _, failure := range []string{"JWK Set", "redis", "pull_failed", "traces", "invalid_token"} {
		same(t, "the log mentions "+failure, strings.Contains(log, failure), true)
	}
	for line := range strings.Lines(log) {
		same(t, line+" is JSON", json.Valid([]byte(line)), true)
	}
	for line := range strings.Lines(log + refusal + replies) {
		for _, secret := range []string{password, databasePassword, siteSecret, adminToken} {
			same(t, line+" holds a secret", strings.Contains(line, secret), false)
		}
	}
}

func TestAMalformedSettingIsNamedAndNeverQuoted(t *testing.T) {
	site, fill := soleSite(t), strings.NewReplacer("SECRET", password, "HOST", silentServer(t))
	t.Setenv("JWT_SECRET", siteSecret)
	for setting, values := range map[string][]string{
		"DATABASE_URL":                {"postgres://u:SECRET@HOST/db?sslmode=x", "postgres://HOST/SECRET@HOST/db", "postgres://u:a@SECRET@HOST/db", "u:SECRET@HOST/db", "password=SECRET port=x"},
		"DATABASE_READ_URL":           {"postgres://u:SECRET%zz@HOST/db"},
		"REDIS_URL":                   {"redis://:SECRET@HOST/x", "http://:SECRET@HOST", "redis://HOST#SECRET@HOST", ":SECRET@HOST"},
		"KAFKA_BROKERS":               {"u:SECRET@HOST", "kafka://u:SECRET,a@HOST"},
		"JWT_SECRET":                  {"SECRET"},
		"JWT_SECRET_PREVIOUS":         {"SECRET"},
		"JWT_JWKS_URL":                {"http://u:SECRET %@HOST", "u:SECRET@HOST"},
		"IDENTITY_SERVICE_URL":        {"http://u:SECRET %@HOST"},
		"OTEL_EXPORTER_OTLP_ENDPOINT": {"http://u:SECRET %@HOST", "u:SECRET@HOST"},
	} {
		for _, value := range values {
			t.Run(setting, func(t *testing.T) {
				t.Setenv(setting, fill.Replace(value))
				status, stdout, stderr := site.command("serve", "--http-addr=127.0.0.1:0", "--time-zone=UTC", "--data-dir="+site.dataDir)
				same(t, value+": "+stderr, fmt.Sprint(status, strings.Contains(stderr, setting), strings.Contains(stdout+stderr, password)), "1 true false")
			})
		}
	}
}

func TestAnEmptyVariableIsUnsetExceptThatDataDirThenNamesNoStore(t *testing.T) {
	site := soleSite(t)
	var defaults, emptied cli.Commands
	for _, flag := range sure(kong.Must(&defaults).Parse([]string{"serve"})).Flags() {
		for _, name := range flag.Envs {
			t.Setenv(name, "")
		}
	}
	sure(kong.Must(&emptied).Parse([]string{"serve"}))
	defaults.Serve.DataDir = ""
	same(t, "settings", fmt.Sprintf("%+v", emptied.Serve), fmt.Sprintf("%+v", defaults.Serve))
	status, _, stderr := site.command("serve", "--http-addr=127.0.0.1:0")
	same(t, stderr, status == 1 && strings.Contains(stderr, "no store is named"), true)
}
