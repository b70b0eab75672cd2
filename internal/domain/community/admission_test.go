package community_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

var receiptTime = time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC)

// admitter stands where the log does: it keeps the state, the index and the entries.
type admitter struct {
	t        *testing.T
	state    *community.Writer
	known    map[string]community.Known
	entries  []event.Event
	refusals []string
}

func newAdmitter(t *testing.T) *admitter {
	return &admitter{t: t, state: new(community.Writer), known: map[string]community.Known{}}
}

func (a *admitter) admit(batch ...event.Candidate) community.Corrections {
	admission := a.state.Admit(a.known, len(batch))
	for i := range batch {
		if _, refusal := admission.Offer(&batch[i]); refusal != nil {
			a.refusals = append(a.refusals, batch[i].ID+":"+refusal.Code)
		}
	}
	if _, err := a.state.Apply(admission.Accepted); err != nil {
		a.t.Fatal(err)
	}
	a.entries = append(a.entries, admission.Accepted...)
	return admission.Corrections()
}

// outcome lists the ids that a replay of the entries leaves live, then the refusals.
func (a *admitter) outcome() string {
	live := map[string]bool{}
	for _, e := range a.entries {
		if e.Undoes != nil && !live[e.Undoes.ID] {
			a.t.Errorf("%s undoes %s, which is not live", e.ID, e.Undoes.ID)
		}
		if e.Undoes != nil {
			delete(live, e.Undoes.ID)
		}
		if e.Retractable() && !e.Void {
			live[e.ID] = true
		}
	}
	return strings.Join(append(slices.Sorted(maps.Keys(live)), a.refusals...), " ")
}

// candidate makes an event received at receiptTime. "b>a" is id b, replacing a.
func candidate(name, fields string) event.Candidate {
	id, target, replaces := strings.Cut(name, ">")
	if replaces {
		fields += fmt.Sprintf(`,"replaces":%q`, target)
	}
	c := event.DecodeOwn(fmt.Appendf(nil, `{"id":%q,%s}`, id, fields), receiptTime)
	if c.Refusal != nil {
		panic(c.Refusal)
	}
	return c
}

func planting(name string, trees int64) event.Candidate {
	return candidate(name, fmt.Sprintf(`"type":"score","userId":"A","amount":%d,"occurredAt":"2026-03-10T08:00:00Z"`, trees))
}

func undated(name string) event.Candidate {
	return candidate(name, `"type":"score","userId":"A","amount":1`)
}

func referred(name, user, referrer string) event.Candidate {
	return candidate(name, fmt.Sprintf(`"type":"referral","userId":%q,"referrerId":%q`, user, referrer))
}

func retraction(target string) event.Candidate {
	return candidate("undo-"+target, fmt.Sprintf(`"type":"retraction","targetId":%q`, target))
}

type candidates = []event.Candidate

// checkOutcome admits the events as one batch, and as a batch each.
func checkOutcome(t *testing.T, events candidates, want string) {
	t.Helper()
	for _, size := range []int{len(events), 1} {
		a := newAdmitter(t)
		for batch := range slices.Chunk(events, size) {
			a.admit(batch...)
		}
		if got := a.outcome(); got != want {
			var ids []string
			for _, c := range events {
				ids = append(ids, c.ID)
			}
			t.Errorf("%v in batches of %d: got %q, want %q", ids, size, got, want)
		}
	}
}

func everyOrder(events candidates) (orders []candidates) {
	if len(events) == 1 {
		return []candidates{events}
	}
	for i := range events {
		for _, rest := range everyOrder(slices.Concat(events[:i], events[i+1:])) {
			orders = append(orders, append(candidates{events[i]}, rest...))
		}
	}
	return orders
}

func TestAChainEndsTheSameInEveryOrderOfArrival(t *testing.T) {
	line := candidates{planting("a", 1), planting("b>a", 2), planting("c>b", 3), planting("d>c", 4)}
	for name, c := range map[string]struct {
		events candidates
		want   string
	}{
		"the last replacement stands":  {line, "d"},
		"the original is retracted":    {append(line[:4:4], retraction("a")), ""},
		"a middle event is retracted":  {append(line[:4:4], retraction("b")), ""},
		"the live event is retracted":  {append(line[:4:4], retraction("d")), ""},
		"one of two rivals, retracted": {candidates{planting("a", 1), planting("b>a", 2), planting("c>a", 3), retraction("b")}, ""},
		"a cycle is retracted":         {candidates{planting("a>c", 1), planting("b>a", 2), planting("c>b", 3), retraction("a")}, ""},
		"a referral is retracted":      {candidates{referred("a", "A", "B"), retraction("a")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			for _, order := range everyOrder(c.events) {
				checkOutcome(t, order, c.want)
			}
		})
	}
}

func TestWhatAdmissionLeavesLiveAndWhatItRefuses(t *testing.T) {
	const limit = 900_000_000_000_000
	profile := candidate("p", `"type":"profile","userId":"A"`)
	steps := func(id, user string, amount int64) event.Candidate {
		return candidate(id, fmt.Sprintf(`"type":"score","metric":"steps","userId":%q,"amount":%d`, user, amount))
	}
	for name, c := range map[string]struct {
		events candidates
		want   string
	}{
		"the later of two replacements":      {candidates{planting("a", 100), planting("c>a", 30), planting("b>a", 20)}, "b"},
		"both ahead of their target":         {candidates{planting("c>a", 30), planting("b>a", 20), planting("a", 100)}, "b"},
		"two that replace each other":        {candidates{planting("a>b", 1), planting("b>a", 2)}, "b"},
		"a replacement sent again":           {candidates{planting("b>a", 1), planting("c>a", 2), planting("b>a", 1)}, "c"},
		"an id with other content":           {candidates{planting("a", 1), planting("a", 2)}, "a a:id_conflict"},
		"no time and no target":              {candidates{undated("b>a"), planting("a", 1)}, "a b:unknown_target"},
		"a score names a referral":           {candidates{referred("a", "A", "B"), planting("b>a", 1)}, "a b:target_mismatch"},
		"a referral names a score":           {candidates{planting("a", 1), referred("b>a", "A", "B")}, "a b:target_mismatch"},
		"another member's referral":          {candidates{referred("a", "A", "B"), referred("b>a", "C", "B")}, "a b:target_mismatch"},
		"a referral that a score named":      {candidates{planting("b>a", 1), referred("a", "A", "B")}, "a b"},
		"a score that a referral named":      {candidates{referred("b>a", "A", "B"), planting("a", 1)}, "a b"},
		"a profile is retracted":             {candidates{profile, retraction("p")}, "undo-p:not_retractable"},
		"past the limit":                     {candidates{planting("a", limit), planting("b", 1)}, "a b:amount_limit"},
		"a retraction frees the limit":       {candidates{planting("a", limit), retraction("a"), planting("b", 1)}, "b"},
		"a replacement frees the limit":      {candidates{planting("a", limit), planting("b>a", limit-1), planting("c", 1)}, "b c"},
		"a refused replacement frees none":   {candidates{planting("a", limit-1), planting("b", 1), planting("c>b", 2), planting("d", 1)}, "a b c:amount_limit d:amount_limit"},
		"other metrics are limited by user":  {candidates{steps("a", "A", -limit), steps("b", "B", limit), steps("c", "A", 1)}, "a b c:amount_limit"},
		"a second referrer":                  {candidates{referred("a", "A", "B"), referred("b", "A", "C")}, "a b:referrer_conflict"},
		"a move":                             {candidates{referred("a", "A", "B"), referred("b>a", "A", "C")}, "a b"},
		"a correction":                       {candidates{referred("a", "A", "B"), candidate("b>a", `"type":"referral","userId":"A","referrerId":"C","occurredAt":"2020-01-01T00:00:00Z"`)}, "b"},
		"a move from a link stated twice":    {candidates{referred("a", "A", "B"), referred("b", "A", "B"), referred("c>a", "A", "C")}, "a b c:referrer_conflict"},
		"a referral cycle":                   {candidates{referred("a", "A", "B"), referred("b", "B", "C"), referred("c", "C", "A")}, "a b c:referral_cycle"},
		"a move into one's own team":         {candidates{referred("a", "A", "B"), referred("b", "B", "C"), referred("c>b", "B", "A")}, "a b c:referral_cycle"},
		"a link reversed after a retraction": {candidates{referred("a", "A", "B"), retraction("a"), referred("b", "B", "A")}, "b"},
	} {
		t.Run(name, func(t *testing.T) { checkOutcome(t, c.events, c.want) })
	}
}

func TestAReplacementTakesTheTimeAndMetricThatItLeavesOut(t *testing.T) {
	a := newAdmitter(t)
	a.admit(candidate("a", `"type":"score","userId":"A","metric":"steps","amount":2.5,"occurredAt":"2026-03-10T12:00:00Z"`), undated("b>a"))
	if got := a.entries[1]; got.Metric != "steps" || got.At != event.InstantOf(receiptTime.AddDate(0, 0, -1)) {
		t.Errorf("it is of %s, at %s", got.Metric, got.At.Time())
	}
}

func TestUndatedEventsAreDatedInTheOrderOfReceipt(t *testing.T) {
	type offsets = []time.Duration
	for name, c := range map[string]struct {
		source      event.TimeSource
		given, want offsets
	}{
		"received at once":            {event.Received, offsets{0, 0, 0}, offsets{0, 1, 2}},
		"on a clock that lags":        {event.Received, offsets{time.Second, 0}, offsets{time.Second, time.Second + 1}},
		"after a clock far ahead":     {event.Received, offsets{time.Hour, 0, 0}, offsets{time.Hour, 0, 1}},
		"delivered at once":           {event.Delivered, offsets{0, 0, 0}, offsets{0, 1, 2}},
		"delivered from two backlogs": {event.Delivered, offsets{time.Second, 0, time.Second, 0}, offsets{time.Second, 0, time.Second + 1, 1}},
	} {
		var events candidates
		for i, offset := range c.given {
			e := undated(fmt.Sprint(i))
			e.TimeSource, e.At = c.source, event.InstantOf(receiptTime.Add(offset))
			events = append(events, e)
		}
		for _, size := range []int{len(events), 1} {
			a := newAdmitter(t)
			for batch := range slices.Chunk(events, size) {
				a.admit(batch...)
			}
			var got offsets
			for _, e := range a.entries {
				got = append(got, e.At.Time().Sub(receiptTime))
			}
			if !slices.Equal(got, c.want) {
				t.Errorf("%s, in batches of %d: got %v, want %v", name, size, got, c.want)
			}
		}
	}
}

// A merge rewrites every id of a chain, so moving a long one again for each link
// would hold the write lock for a time that grows with the square of its length.
func TestABatchMovesEachStoredIDToAnotherChainOnce(t *testing.T) {
	a := newAdmitter(t)
	a.admit(planting("g>f", 1), planting("e>d", 1), planting("c>b", 1))
	merges := a.admit(planting("f>e", 1), planting("d>c", 1)).Merges
	if want := []community.ChainMerge{{From: "g", Into: "c"}, {From: "e", Into: "c"}}; !slices.Equal(merges, want) {
		t.Errorf("got %v, want %v", merges, want)
	}
}
