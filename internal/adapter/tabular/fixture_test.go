package tabular

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
)

var (
	today    = time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC)
	shanghai = time.FixedZone("UTC+8", 8*60*60)
)

// fakeService stands for the service: it validates by the service's rules and keeps
// one event for each id.
type fakeService struct {
	events  []event.Event
	digests map[string]uint64
	// sizes holds the length of each request, and failAt the one that fails.
	sizes  []int
	failAt int
}

func (l *fakeService) Send(_ context.Context, body []byte) (receipt wire.Receipt, err error) {
	l.sizes = append(l.sizes, len(body))
	if len(l.sizes) == l.failAt {
		return receipt, os.ErrDeadlineExceeded
	}
	if l.digests == nil {
		l.digests = map[string]uint64{}
	}
	candidates, err := event.DecodeBatch(body, today)
	for i, c := range candidates {
		switch digest, seen := l.digests[c.ID]; {
		case c.Refusal != nil:
			receipt.Rejected = append(receipt.Rejected, wire.Rejection{Index: i, Message: c.Refusal.Message})
		case seen && digest != c.Digest:
			receipt.Rejected = append(receipt.Rejected, wire.Rejection{Index: i, Message: "id_conflict"})
		case seen:
			receipt.Duplicates++
		default:
			l.events, l.digests[c.ID] = append(l.events, c.Event), c.Digest
			receipt.Accepted++
		}
	}
	return receipt, err
}

// LookUp knows ids only. Tests of what no longer holds use the real service.
func (l *fakeService) LookUp(_ context.Context, body []byte) (found wire.Findings, err error) {
	candidates, err := event.DecodeBatch(body, today)
	for _, c := range candidates {
		state := query.EventUnknown
		if _, seen := l.digests[c.ID]; seen {
			state = query.EventStored
		}
		found.States, found.SupersededBy = append(found.States, state), append(found.SupersededBy, "")
	}
	return found, err
}

// String spells the stored events without their ids, one to a line.
func (l *fakeService) String() string {
	var lines []string
	for _, e := range l.events {
		line := fmt.Sprint(e.Kind, " ", e.User, " ", e.Other, " ", e.Target)
		switch e.Kind {
		case event.Score:
			line += fmt.Sprint(" ", e.Amount, " ", e.Metric, " ", e.At.Time().Format(time.RFC3339Nano))
		case event.Profile:
			line += fmt.Sprintf(" %q %s", e.Card.Nickname, e.Card.Province)
		case event.Friendship:
			line += fmt.Sprint(" ", e.On)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "\n")
}

func (l *fakeService) ids() (ids []string) {
	for _, e := range l.events {
		ids = append(ids, e.ID)
	}
	return ids
}

// outcome is all that an import reported.
type outcome struct {
	Summary
	layout, preview string
	refusals        []string
	err             error
}

func (o *outcome) Started(layout string, _ int64) { o.layout = layout }

func (o *outcome) Surveyed(preview string) { o.preview = preview }

func (o *outcome) Delivered(refusals []Refusal, _ Summary) {
	for _, r := range refusals {
		o.refusals = append(o.refusals, fmt.Sprintf("%d: %s", r.Line, r.Message))
	}
}

func saved(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func importPath(t testing.TB, to Service, path string, opts Options) *outcome {
	opts.Zone = cmp.Or(opts.Zone, shanghai)
	opts.MaxEvents, opts.MaxBodyBytes = cmp.Or(opts.MaxEvents, event.MaxBatch), cmp.Or(opts.MaxBodyBytes, 1<<20)
	o := &outcome{}
	o.Summary, o.err = Import(t.Context(), path, opts, to, o)
	o.Offset = 0
	return o
}

func (l *fakeService) load(t testing.TB, content string, opts Options) *outcome {
	return importPath(t, l, saved(t, content), opts)
}

// reads checks that a file gives exactly these events, and refuses no row.
func reads(t *testing.T, content string, opts Options, want string) *fakeService {
	t.Helper()
	l := &fakeService{}
	if o := l.load(t, content, opts); o.err != nil || o.Refused > 0 {
		t.Errorf("error %v, refusals %q", o.err, o.refusals)
	}
	same(t, "events", l.String(), want)
	return l
}

// halts checks that a file sends nothing, and that its error holds each part.
func halts(t *testing.T, content string, opts Options, parts ...string) {
	t.Helper()
	l := &fakeService{}
	mentions(t, fmt.Sprint(l.load(t, content, opts).err), parts...)
	same(t, "requests", len(l.sizes), 0)
}

func mentions(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("%q lacks %q", message, part)
		}
	}
}

func same[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func pairs(list ...string) map[string]string {
	out := map[string]string{}
	for _, pair := range list {
		key, value, _ := strings.Cut(pair, "=")
		out[key] = value
	}
	return out
}
