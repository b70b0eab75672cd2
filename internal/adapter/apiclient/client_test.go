package apiclient

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"leaderboard/internal/app/refresh"
	"leaderboard/internal/app/wire"

	"github.com/google/go-cmp/cmp"
)

// script serves one reply after another, and records what was asked.
type script struct {
	mu    sync.Mutex
	asked []string
}

func serve(t *testing.T, replies ...http.HandlerFunc) (*Client, *script) {
	s := &script{}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.mu.Lock()
		s.asked = append(s.asked, strings.TrimSpace(fmt.Sprint(r.Method, " ", r.RequestURI, " ", r.Header.Get("Authorization"), " ", string(body))))
		reply := replies[min(len(s.asked), len(replies))-1]
		s.mu.Unlock()
		reply(w, r)
	}))
	t.Cleanup(server.Close)
	client, err := New(server.URL+"/", "key")
	same(t, "error", err, nil)
	return client, s
}

func (s *script) requests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.asked
}

func answer(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func cutShort(start http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		start(w, r)
		_ = http.NewResponseController(w).Flush()
		hangUp(w, r)
	}
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func TestABatchIsSentAgainUntilItIsAnswered(t *testing.T) {
	client, server := serve(t, answer(429, ""), answer(503, "<html>"), hangUp, cutShort(answer(200, `{"acc`)), answer(502, ""),
		answer(422, `{"position":9,"accepted":1,"duplicates":2,"rejected":[{"index":3,"id":"x","code":"id_conflict","message":"taken"}]}`))
	got, err := client.Send(t.Context(), []byte("[1]"))
	same(t, "error", err, nil)
	same(t, "receipt", cmp.Diff(got, wire.Receipt{Accepted: 1, Duplicates: 2, Rejected: []wire.Rejection{{Index: 3, Code: "id_conflict", Message: "taken"}}}), "")
	same(t, "requests", strings.Join(server.requests(), "\n")+"\n", strings.Repeat("POST /events Bearer key [1]\n", 6))
}

func TestARefusalIsFinalAndCarriesTheServersMessage(t *testing.T) {
	client, server := serve(t, answer(403, `{"statusCode":403,"code":"forbidden","message":"needs the ingest role"}`))
	_, err := client.Send(t.Context(), []byte("[]"))
	same(t, "message", fmt.Sprint(err), "the server answered 403 Forbidden: needs the ingest role")
	declined, _ := errors.AsType[*Error](err)
	same(t, "code", declined.Code, "forbidden")
	same(t, "requests", len(server.requests()), 1)
}

func TestTheWaitFollowsRetryAfterAndEndsWithTheContext(t *testing.T) {
	client, _ := serve(t, answer(429, "", "Retry-After: 30"))
	ctx, cancel := context.WithCancel(t.Context())
	var planned time.Duration
	client.OnRetry = func(_ error, wait time.Duration) { planned = wait; cancel() }
	_, err := client.Send(ctx, []byte("[]"))
	same(t, "wait", planned, 30*time.Second)
	same(t, "cancelled", errors.Is(err, context.Canceled), true)

	client, _ = serve(t, answer(503, "", "Retry-After: 3600"))
	_, err = client.Send(t.Context(), []byte("[]"))
	same(t, "gives up on a wait beyond its patience", strings.Contains(fmt.Sprint(err), "503"), true)
}

func TestIntakeWaitsForAStartingServerButNotForAMissingOne(t *testing.T) {
	client, _ := serve(t, answer(503, ""), answer(200, `{"timeZone":"Asia/Shanghai","maxEvents":5,"maxBodyBytes":6}`))
	got, err := client.Intake(t.Context())
	same(t, "error", err, nil)
	same(t, "intake", fmt.Sprint(got), fmt.Sprint(wire.Intake{TimeZone: "Asia/Shanghai", MaxEvents: 5, MaxBodyBytes: 6}))

	for want, reply := range map[string]http.HandlerFunc{"cannot reach the server": hangUp, "like a leaderboard service": answer(200, "<html>")} {
		client, server := serve(t, reply)
		_, err = client.Intake(t.Context())
		same(t, fmt.Sprint(err), strings.Contains(fmt.Sprint(err), want), true)
		same(t, "requests", len(server.requests()), 1)
	}
	_, err = New("example", "")
	same(t, "a URL without a scheme", fmt.Sprint(err), "must be an http or https URL")
}

func TestMaintenanceReportsItsOutcomeAndIsNotRepeatedBlindly(t *testing.T) {
	client, server := serve(t, answer(200, `{"ok":false,"position":7,"boards":3,"periods":4,"difference":"daily: A"}`), answer(200, "{}"), hangUp)
	verdict, err := client.Verify(t.Context())
	same(t, "error", err, nil)
	same(t, "verdict", verdict, refresh.Verdict{Position: 7, Boards: 3, Periods: 4, Difference: "daily: A"})
	same(t, "rebuild", client.Rebuild(t.Context()), nil)
	same(t, "a lost rebuild fails", client.Rebuild(t.Context()) != nil, true)
	same(t, "requests", fmt.Sprint(server.requests()),
		"[POST /maintenance/verify Bearer key POST /maintenance/rebuild Bearer key POST /maintenance/rebuild Bearer key]")
}

const twoRecords = "rank,nickname\n1,\"two\nlines\"\n2,B\n"

func TestAnExportArrivesUnchanged(t *testing.T) {
	client, server := serve(t, answer(503, ""), answer(200, twoRecords, "X-Total-Count: 2", "X-Revision: 3", "X-Digest: abc"), answer(200, "", "X-Total-Count: 0"))
	var out strings.Builder
	got, err := client.Export(t.Context(), ExportQuery{Board: "a/b", Period: "2024-W03", Revision: 3, Format: "csv"}, &out)
	same(t, "error", err, nil)
	same(t, "description", got, Exported{2, "3", "abc"})
	same(t, "body", out.String(), twoRecords)
	same(t, "request", server.requests()[1], "GET /leaderboard/a%2Fb/export?format=csv&period=2024-W03&revision=3 Bearer key")

	_, err = client.Export(t.Context(), ExportQuery{Board: "daily", Format: "ndjson"}, &out)
	same(t, "an empty board's error", err, nil)
}

func TestATruncatedExportFails(t *testing.T) {
	for name, c := range map[string]struct {
		format string
		reply  http.HandlerFunc
	}{
		"connection lost":   {"csv", cutShort(answer(200, twoRecords, "X-Total-Count: 2"))},
		"record missing":    {"csv", answer(200, twoRecords, "X-Total-Count: 3")},
		"last record cut":   {"csv", answer(200, "rank,score\n1,12", "X-Total-Count: 1")},
		"header missing":    {"csv", answer(200, "", "X-Total-Count: 0")},
		"line missing":      {"ndjson", answer(200, "{}\n", "X-Total-Count: 2")},
		"last line cut":     {"ndjson", answer(200, "{}\n{", "X-Total-Count: 2")},
		"count not offered": {"ndjson", answer(200, "{}\n")},
	} {
		client, server := serve(t, c.reply)
		_, err := client.Export(t.Context(), ExportQuery{Board: "daily", Format: c.format}, io.Discard)
		same(t, fmt.Sprint(name, ": ", err), strings.Contains(fmt.Sprint(err), "complete"), true)
		same(t, name+": requests", len(server.requests()), 1)
	}
}
