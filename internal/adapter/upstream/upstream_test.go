package upstream

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"leaderboard/internal/app/refresh"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

const (
	secret = "hunter2"
	ann    = `{"userId":"ann","totalTeamPlanting":9,"maxDirectTeamPlanting":2}`
	onlyA  = `{"rows":[` + ann + `]}`
)

var day = board.Period{Key: "1970-01-01", End: event.Instant(24 * time.Hour)}

func body(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) }
}

func status(code int, header, value string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set(header, value)
		http.Error(w, "you sent "+secret, code)
	}
}

func silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func cutShort(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Length", "1000")
	_, _ = io.WriteString(w, onlyA)
}

// script answers with each handler in turn, and then with the last for good.
type script struct {
	steps []http.HandlerFunc
	calls atomic.Int64
}

func (s *script) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.steps[min(int(s.calls.Add(1)), len(s.steps))-1](w, r)
}

// RoundTrip serves with no socket, so that a test can run on synctest's clock.
func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w.Result(), nil
}

func (s *script) client(t *testing.T, timeout time.Duration) *Client {
	server := httptest.NewServer(s)
	t.Cleanup(server.Close)
	c, err := NewClient(strings.Replace(server.URL, "//", "//ops:"+secret+"@", 1)+"/v1/?key="+secret, secret, timeout)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func steps(handlers ...http.HandlerFunc) []http.HandlerFunc { return handlers }

func TestAListingEndsWithEveryRowOrWithNone(t *testing.T) {
	var fresh atomic.Int64
	endless := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `{"rows":[],"nextCursor":"%d"}`, fresh.Add(1))
	}
	more := func(cursor string) http.HandlerFunc {
		return body(`{"rows":[` + ann + `],"nextCursor":"` + cursor + `"}`)
	}
	for name, c := range map[string]struct {
		steps []http.HandlerFunc
		calls int64
		want  string
	}{
		"an empty page is not the end": {steps(body(`{"rows":[],"nextCursor":"a"}`), body(onlyA)), 2, "[{ann 9 2}] <nil>"},
		"no one planted":               {steps(body(`{"rows":[],"nextCursor":null}`)), 1, "[] <nil>"},
		"integer ids, quoted amounts":  {steps(body(`{"rows":[{"userId":9007199254740993,"totalTeamPlanting":"1.5","maxDirectTeamPlanting":0}]}`)), 1, "[{9007199254740993 1.5 0}] <nil>"},
		"passing trouble":              {steps(status(503, "Retry-After", "soon"), cutShort, status(429, "Retry-After", "0"), body(onlyA)), 4, "[{ann 9 2}] <nil>"},
		"lasting trouble":              {steps(more("a"), status(500, "Server", "test")), 5, "[] page 2: the service answered 500"},
		"a refusal":                    {steps(status(401, "Server", "test")), 1, "[] page 1: the service answered 401"},
		"a redirect":                   {steps(status(307, "Location", "/moved")), 1, "[] page 1: the service answered 307"},
		"a cursor that repeats":        {steps(more("a"), more("b"), more("a")), 3, "[] page 3 repeats an earlier cursor"},
		"empty pages without end":      {steps(endless), 100, "[] 100 pages in a row are empty"},
		"another shape":                {steps(body(`{"data":[]}`)), 1, "[] page 1: the reply has no rows"},
		"a missing figure":             {steps(body(`{"rows":[{"userId":"ann","totalTeamPlanting":9}]}`)), 1, "[] page 1: a row lacks"},
		"not JSON":                     {steps(body("<p>" + secret)), 1, "[] page 1: the reply is not the JSON described"},
		"too large":                    {steps(body(onlyA + strings.Repeat(" ", maxBodyBytes))), 1, "[] page 1: the reply is larger than 16 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			service := &script{steps: c.steps}
			got := fmt.Sprintln(Referral{service.client(t, time.Minute)}.Figures(t.Context(), board.Daily, day))
			if !strings.HasPrefix(got, c.want) || strings.Contains(got, secret) || service.calls.Load() != c.calls {
				t.Errorf("got %s after %d calls, want %s after %d", got, service.calls.Load(), c.want, c.calls)
			}
		})
	}
}

func TestARequestKeepsTheBaseURLAndNamesThePeriod(t *testing.T) {
	var seen atomic.Pointer[string]
	service := &script{steps: steps(body(`{"rows":[],"nextCursor":"a&b"}`), func(w http.ResponseWriter, r *http.Request) {
		seen.Store(new(r.Header.Get("Authorization") + " " + r.RequestURI))
		body(onlyA)(w, r)
	})}
	if _, err := (Referral{service.client(t, time.Minute)}).Figures(t.Context(), board.Daily, day); err != nil {
		t.Fatal(err)
	}
	const want = "Bearer hunter2 /v1/team-figures?board=daily&cursor=a%26b&endAt=1970-01-02T00%3A00%3A00Z&key=hunter2&limit=5000&period=1970-01-01&startAt=1970-01-01T00%3A00%3A00Z"
	if got := *seen.Load(); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSilenceTimesOutWithNoSecretInTheError(t *testing.T) {
	t.Parallel()
	_, err := Referral{(&script{steps: steps(silence)}).client(t, 20*time.Millisecond)}.Figures(t.Context(), board.Daily, day)
	if !errors.Is(err, refresh.ErrNoAnswer) || strings.Contains(err.Error(), secret) {
		t.Errorf("got %v", err)
	}
}

func TestWaitsGrowAndRetryAfterIsHonoured(t *testing.T) {
	const known = `{"profiles":[{"userId":"ann"}]}`
	busy := func(after string) http.HandlerFunc { return status(http.StatusTooManyRequests, "Retry-After", after) }
	for name, c := range map[string]struct {
		steps       []http.HandlerFunc
		least, most time.Duration
	}{
		"no header": {steps(busy(""), busy(""), busy(""), body(known)), 700 * time.Millisecond, 2101 * time.Millisecond},
		"seconds":   {steps(busy("7"), body(known)), 7 * time.Second, 7 * time.Second},
		// synctest's clock starts with the year 2000.
		"a date": {steps(busy("Sat, 01 Jan 2000 00:00:05 GMT"), body(known)), 5 * time.Second, 5 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			found, err := socketless(t, &script{steps: c.steps}).Profiles(t.Context(), []event.MemberID{"ann"})
			if waited := time.Since(start); err != nil || len(found) != 1 || waited < c.least || waited > c.most {
				t.Errorf("%s: got %v, %v after %s", name, found, err, waited)
			}
		})
	}
}

func TestALongRetryAfterFailsCallsUnsentUntilItPasses(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		service := &script{steps: steps(status(http.StatusTooManyRequests, "Retry-After", "120"), body(`{"profiles":[]}`))}
		identity := socketless(t, service)
		for minute, want := range []string{"false 1", "false 1", "true 2"} {
			_, err := identity.Profiles(t.Context(), []event.MemberID{"ann"})
			if got := fmt.Sprint(err == nil, service.calls.Load()); got != want {
				t.Errorf("minute %d: success and calls are %s, want %s (%v)", minute, got, want, err)
			}
			time.Sleep(time.Minute)
		}
	})
}

func TestAReplyWithoutProfilesIsNotTakenForUnknownMembers(t *testing.T) {
	if _, err := socketless(t, &script{steps: steps(body(`{}`))}).Profiles(t.Context(), []event.MemberID{"ann"}); err == nil {
		t.Error("it passed")
	}
}

func socketless(t *testing.T, service *script) Identity {
	c, err := NewClient("http://identity.test", "", time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	c.http.Transport = service
	return Identity{c}
}
