package ranking

import (
	"cmp"
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// timedTally adds to a tally the time at which each member reached their score:
// that of the last event that changed it. It keeps every member's events in
// order, since a retraction or a late event can make any of them that one.
type timedTally struct {
	tally
	// lastChange returns the index of that event among a member's, oldest first.
	lastChange func(m member.Number, events []timedEvent) int
	keepsIDs   bool

	// slots holds each member's index in histories, plus one.
	slots     member.Column[int32]
	histories []history
	unsettled []member.Number
	// ids is keyed by timedEvent.id.
	ids    member.Texts
	lastID member.Number
}

// history is a member's events: the settled ones in order, then those added since.
type history struct {
	events  []timedEvent
	settled int
	reached event.Instant
}

type timedEvent struct {
	at     event.Instant
	amount event.Amount
	id     member.Number
	// count is 1, or -1 to take an event back.
	count int32
}

func (t *timedTally) add(s Score) {
	if t.slots.Get(s.Member) == 0 {
		t.histories = append(t.histories, history{})
		t.slots.Set(s.Member, int32(len(t.histories)))
	}
	h, e := t.history(s.Member), timedEvent{at: s.At, amount: s.Amount, count: s.Count}
	if len(h.events) == h.settled {
		t.unsettled = append(t.unsettled, s.Member)
	}
	if t.keepsIDs {
		t.lastID++
		e.id = t.lastID
		t.ids.Set(e.id, s.EventID)
	}
	h.events = append(h.events, e)
}

func (t *timedTally) history(m member.Number) *history { return &t.histories[t.slots.Get(m)-1] }

func (t *timedTally) score(m member.Number, e timedEvent) Score {
	return Score{Member: m, Count: e.count, At: e.at, Amount: e.amount, EventID: t.ids.Get(e.id)}
}

func (t *timedTally) settle(_ []referral.Move, changed func(m member.Number, before, after Figures)) {
	for _, m := range t.unsettled {
		h, before := t.history(m), t.figures(m)
		for _, e := range h.events[h.settled:] {
			t.tally.add(t.score(m, e))
		}
		t.order(h)
		h.reached = 0
		if len(h.events) > 0 {
			h.reached = h.events[t.lastChange(m, h.events)].at
		}
		changed(m, before, t.figures(m))
	}
	t.unsettled = nil
}

// order sorts the added events in, and drops those that were taken back.
func (t *timedTally) order(h *history) {
	compare := func(a, b timedEvent) int {
		if a.at != b.at {
			return cmp.Compare(a.at, b.at)
		}
		return cmp.Or(cmp.Compare(t.ids.Get(a.id), t.ids.Get(b.id)), cmp.Compare(a.amount, b.amount), cmp.Compare(b.count, a.count))
	}
	added := h.events[h.settled:]
	slices.SortFunc(added, compare)
	first, _ := slices.BinarySearchFunc(h.events[:h.settled], added[0], compare)
	slices.SortFunc(h.events[first:], compare)
	kept := h.events[:first]
	for _, e := range h.events[first:] {
		if e.count > 0 {
			kept = append(kept, e)
		} else {
			kept = kept[:len(kept)-1] // the event that it takes back sorts just before it
		}
	}
	h.events, h.settled = kept, len(kept)
}

func (t *timedTally) figures(m member.Number) Figures {
	f := t.tally.figures(m)
	if f.Qualified {
		f.At = t.history(m).reached
	}
	return f
}

func (t *timedTally) summary(yield func(Score)) {
	for m := range t.slots.Members() {
		for _, e := range t.history(m).events {
			yield(t.score(m, e))
		}
	}
}

// lastNonZero is the last change of a sum.
func lastNonZero(_ member.Number, events []timedEvent) int {
	i := len(events) - 1
	for i > 0 && events[i].amount == 0 {
		i--
	}
	return i
}

// lastNewAmount is the last change of the latest amount.
func lastNewAmount(_ member.Number, events []timedEvent) int {
	i := len(events) - 1
	for i > 0 && events[i].amount == events[i-1].amount {
		i--
	}
	return i
}
