package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"leaderboard/internal/testkit"
)

func serve(t *testing.T, handler http.Handler) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestOnlyRightRepliesCountWhateverTheirFraming(t *testing.T) {
	long := strings.Repeat(" ", 100_000) + `{"n":7}`
	var served atomic.Int64
	enough := make(chan struct{})
	addr := serve(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		n := served.Add(1)
		switch n {
		case 1: // chunked
			fmt.Fprint(w, long)
		case 2: // longer than the connection's buffer
			w.Header().Set("Content-Length", fmt.Sprint(len(long)))
			fmt.Fprint(w, long)
		case 3:
			fmt.Fprint(w, `{"n":70}`)
		case 4:
			http.Error(w, `{"n":7}`, http.StatusServiceUnavailable)
		default:
			fmt.Fprint(w, `{"n":7}`)
		}
		if n == 6 {
			close(enough)
		}
	}))
	l := httpLoad("test", addr, 1, replay([]probe{{appendRequest(nil, http.MethodGet, "/", "", nil), hasNumber("n", 7)}}))
	got, err := l.runDuring(t.Context(), func() error { <-enough; return nil })
	if err != nil {
		t.Fatal(err)
	}
	if want := int(served.Load()) - 2; got.units != want || got.wrong != 2 || got.err() == nil {
		t.Errorf("%d right and %d wrong (%v), want %d and 2", got.units, got.wrong, got.err(), want)
	}
}

func TestAListIsRightOnlyWithTheMembersOwnFigures(t *testing.T) {
	const list = `{"period":{},"rankings":[{"rank":1,"userId":"U1","effectiveScore":90},{"rank":2,"userId":"U2","effectiveScore":9}]}`
	for name, test := range map[string]struct {
		want    expectation
		matches bool
	}{
		"their figures":       {expectation{objectsInList(2), []byte("U2"), 2, 9}, true},
		"a neighbour's rank":  {expectation{objectsInList(2), []byte("U2"), 1, 9}, false},
		"a neighbour's score": {expectation{objectsInList(2), []byte("U2"), 2, 90}, false},
		"a longer list":       {expectation{objectsInList(3), []byte("U2"), 2, 9}, false},
		"an absent member":    {expectation{objects: objectsInList(2), member: []byte("U3")}, false},
	} {
		if got := test.want.matches([]byte(list)); got != test.matches {
			t.Errorf("expecting %s: met = %v, want %v", name, got, test.matches)
		}
	}
}

func TestTheFloorChecksTokensOnUserRoutes(t *testing.T) {
	ours, theirs := testkit.NewEnvironment(), testkit.NewEnvironment()
	addr := serve(t, floorRoutes([]byte(ours.Secret)))
	for token, valid := range map[string]bool{ours.Token("U1", ""): true, theirs.Token("U1", ""): false, "": false} {
		if err := (testkit.Client{URL: "http://" + addr, Token: token}).Get(t.Context(), "/leaderboard/my-rank").Err; (err == nil) != valid {
			t.Errorf("token %q: error = %v, want valid = %v", token, err, valid)
		}
	}
}

func TestThe99thPercentileOf200CallsIsThe198th(t *testing.T) {
	var calls stats
	for n := 200; n > 0; n-- {
		calls.latencies = append(calls.latencies, time.Duration(n))
	}
	if got := calls.percentile(99); got != 198 {
		t.Errorf("p99 = %d, want 198", got)
	}
}
