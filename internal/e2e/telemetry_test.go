package e2e

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	tracepb "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/localserver/servertest"
)

// soleSite is for a test that runs alone, because it uses the environment or
// the process's default logger.
func soleSite(t *testing.T) *site {
	s := &site{t: t, dataDir: t.TempDir()}
	s.setClock("2026-03-11T12:00:00Z")
	return s
}

// silentServer is the address of a server that hangs up on everyone.
func silentServer(t *testing.T) string {
	listener := sure(net.Listen("tcp", "127.0.0.1:0"))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_ = conn.Close()
		}
	}()
	return listener.Addr().String()
}

func TestAScrapeSaysHowTheInstanceIsDoing(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=3 B=2")
	same(t, "before any refresh", s.gauges("ready members refresh_age_seconds open_streams"), "1 6 - 0")
	s.configure("refresh-interval", `{"minutes":7}`)
	s.refresh()
	s.advance(90 * time.Second)
	s.stream("daily/stream").until("1:A=3 2:B=2")
	s.gaugesComeTo("refresh_age_seconds refresh_interval_seconds open_streams outbox_backlog_events rejected_events_held", "90 420 1 0 0")
	written := s.post(planted("A", 1)).position()[1]
	same(t, "after a ninth event", s.gauges(`log_position events_total{outcome="accepted",source="http"}`), written+" 9")
}

func TestAScrapeWorksOnAReaderAndWhileTheDatabaseIsFrozen(t *testing.T) {
	site, postgres := sqliteSite(t), servertest.OwnPostgres(t)
	site.databaseURL = sure(postgres.CreateDatabase(t.Context()))
	site.usualOutageWait = true
	p := startPair(site, "--redis-url="+servertest.Redis(t))
	p.full.send(leaders("A=3")...)
	p.full.refresh()
	eventually(t, "the reader has learned which copy is its own", func() bool {
		return p.reader.get("/leaderboard/my-rank", as("A")).status == 200
	})
	const names = `ready part_up{part="database"} members refresh_age_seconds rejected_events_held`
	for _, state := range []struct {
		enter        func() error
		full, reader string
	}{{postgres.Pause, "1 0 3 0 -", "1 0 - - -"}, {postgres.Resume, "1 1 3 0 0", "1 1 - - -"}} {
		same(t, "signalling Postgres", state.enter(), nil)
		p.full.gaugesComeTo(names, state.full)
		p.reader.gaugesComeTo(names, state.reader)
	}
}

func TestTheMetricsListenerNeedsNoTokenAndServesNothingElse(t *testing.T) {
	site, spare := sqliteSite(t), sure(localserver.FreeAddr()).String()
	s := site.start("--metrics-addr=" + spare)
	s.get("/metrics", "").is(401, "missing_token")
	second := &server{site: site, url: "http://" + spare}
	same(t, "metrics", strings.Contains(second.get("/metrics", "").ok().body, "\nleaderboard_ready 1\n"), true)
	other := second.open("GET", "/leaderboard/daily", "", "")
	defer other.Body.Close()
	same(t, "the API", other.StatusCode, 404)
}

func TestTheDashboardAndTheAlertsAreValidAndNameOnlyMetricsThatAreServed(t *testing.T) {
	promtool := func(input string, args ...string) {
		t.Helper()
		command := exec.CommandContext(t.Context(), servertest.Program(t, "promtool"), args...)
		command.Dir, command.Stdin = "../../deploy", strings.NewReader(input)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("promtool %v: %v\n%s", args, err, output)
		}
	}
	chain := chainConfig(t, "holders", "", []string{"http://" + silentServer(t)})
	s := sqliteSite(t).start(append(newReceiver(t, 0).flags(), "--kafka-brokers="+silentServer(t), "--chain-config="+chain)...)
	s.send(leaders("A=1")...)
	s.refresh()

	dashboard := decoded[struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}](answer{t: t, body: string(sure(os.ReadFile("../../deploy/grafana-dashboard.json")))})
	queries := "groups:\n- name: dashboard\n  rules:\n"
	for i, panel := range dashboard.Panels {
		for j, target := range panel.Targets {
			queries += fmt.Sprintf("  - {record: panel%d:%d, expr: %q}\n", i, j, target.Expr)
		}
	}
	for _, text := range []string{queries, string(sure(os.ReadFile("../../deploy/alerts.yml")))} {
		names := regexp.MustCompile(`\b(leaderboard|go|process)_\w+`).FindAllString(text, -1)
		same(t, "metrics are named", len(names) > 10, true)
		for _, name := range names {
			eventually(t, name+" is served", func() bool {
				scraped := s.download("/metrics")
				return strings.Contains(scraped, "\n"+name+" ") || strings.Contains(scraped, "\n"+name+"{")
			})
		}
	}
	asRules := filepath.Join(t.TempDir(), "dashboard.yml")
	same(t, "writing the queries", os.WriteFile(asRules, []byte(queries), 0o600), nil)
	promtool("", "check", "rules", "alerts.yml", asRules)
	promtool("", "test", "rules", "alerts_test.yml")
	promtool(s.download("/metrics"), "check", "metrics")
}

func TestSpansReachTheCollectorByShutdownAndNameNoMember(t *testing.T) {
	for setting, path := range map[string]string{"OTEL_EXPORTER_OTLP_ENDPOINT": "", "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT": "/v1/traces"} {
		t.Run(setting, func(t *testing.T) {
			var received lockedBuffer
			routes := http.NewServeMux()
			routes.HandleFunc("POST /v1/traces", func(_ http.ResponseWriter, r *http.Request) { _, _ = io.Copy(&received, r.Body) })
			collector := httptest.NewServer(routes)
			defer collector.Close()
			t.Setenv(setting, collector.URL+path)
			t.Setenv("OTEL_BSP_SCHEDULE_DELAY", "3600000") // only the shutdown sends

			const parent = "4bf92f3577b34da6a3ce929d0e0e4736"
			s := soleSite(t).start()
			s.get("/leaderboard/daily/users/private-id", adminToken, "Traceparent", "00-"+parent+"-00f067aa0ba902b7-01").ok()
			fresh := s.get("/leaderboard/private-id?city=private-id", "").header.Get("X-Trace-Id")
			s.stop()

			var sent tracepb.TracesData
			same(t, "decoding", proto.Unmarshal([]byte(received.String()), &sent), nil)
			same(t, "spans", spell(sent.ResourceSpans, func(r *tracepb.ResourceSpans) string {
				return spell(r.ScopeSpans[0].Spans, func(span *tracepb.Span) string {
					return fmt.Sprintf("[%s %d %x]", span.Name, span.Attributes[2].Value.GetIntValue(), span.TraceId)
				})
			}), "[GET /leaderboard/{board}/users/{userId} 200 "+parent+"] [GET /leaderboard/{board} 404 "+fresh+"]")
			for text, want := range map[string]bool{"leaderboard-service": true, "private-id": false, adminToken: false} {
				same(t, "the collector got "+text, strings.Contains(received.String(), text), want)
			}
		})
	}
}
