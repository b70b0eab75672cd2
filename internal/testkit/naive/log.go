package naive

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// Log is what the service has accepted, in the order in which it arrived.
type Log struct {
	Events []Event
	// Voided marks the hidden members whose scores count for nobody else.
	Hidden, Voided map[string]bool
	// Now is the time of receipt, for events that have none of their own.
	Now time.Time

	lastReceipt time.Time
	assumed     map[string]assumption
}

// assumption says what a replacement left to be taken from an event that has not arrived.
type assumption struct{ metric, tags bool }

// Outcome is what becomes of a well-formed event.
type Outcome int

// The outcomes of Add.
const (
	Accepted Outcome = iota
	Duplicate
	Refused
)

// Add keeps e if the service should. It takes a known id for a true repeat.
func (l *Log) Add(e Event) Outcome {
	if _, known := find(l.Events, e.ID); known {
		return Duplicate
	}
	target, arrived := find(l.Events, e.Replaces)
	if arrived && (target.Type != e.Type || e.Type == "referral" && target.UserID != e.UserID) {
		return Refused
	}
	var assumed assumption
	if e.Type == "score" && e.Replaces != "" {
		assumed = l.inherit(&e, target, arrived)
		if e.OccurredAt.IsZero() || e.metric() == "planting" && (*e.Amount <= 0 || *e.Amount%Unit != 0) {
			return Refused
		}
	}
	if e.OccurredAt.IsZero() {
		e.undated, e.OccurredAt = true, slices.MaxFunc([]time.Time{l.Now, l.lastReceipt.Add(time.Nanosecond)}, time.Time.Compare)
	}
	// A referral that breaks the tree gets a second try, in which it does not reach back.
	e.keptFromHistory = e.Type == "referral" && l.breaksTree(e)
	if e.keptFromHistory && l.breaksTree(e) {
		return Refused
	}
	if e.undated {
		l.lastReceipt = e.OccurredAt
	}
	if l.assumed == nil {
		l.assumed = map[string]assumption{}
	}
	l.Events, l.assumed[e.ID] = append(l.Events, e), assumed
	if e.Type == "score" && slices.ContainsFunc(l.Events, func(other Event) bool { return other.Replaces == e.ID }) {
		l.passOn(e)
	}
	return Accepted
}

// inherit gives a replacement score what it leaves out, from the event that it names.
// What that one only assumed is taken from the live score of its chain.
func (l *Log) inherit(e *Event, target Event, arrived bool) (assumed assumption) {
	source := func(onlyAssumed bool) Event {
		if live := l.standingIn(e.Replaces); onlyAssumed && live != nil {
			return *live
		}
		return target
	}
	if from := source(l.assumed[target.ID].metric); e.Metric == "" {
		e.Metric, assumed.metric = from.Metric, !arrived || l.assumed[from.ID].metric
	}
	if from := source(l.assumed[target.ID].tags); e.Tags == nil {
		e.Tags, assumed.tags = from.Tags, !arrived || l.assumed[from.ID].tags
	}
	e.OccurredAt = cmp.Or(e.OccurredAt, target.OccurredAt)
	return assumed
}

// passOn gives the metric and tags of a score to the replacement that came before it.
func (l *Log) passOn(e Event) {
	live := l.standingIn(e.ID)
	if live == nil {
		return
	}
	again, assumed := *live, l.assumed[live.ID]
	if assumed.metric && !l.assumed[e.ID].metric {
		again.Metric, assumed.metric = e.Metric, false
	}
	if assumed.tags && !l.assumed[e.ID].tags {
		again.Tags, assumed.tags = e.Tags, false
	}
	if e.Replaces != "" || again.metric() != live.metric() || !maps.Equal(again.Tags, live.Tags) {
		*live, l.assumed[live.ID] = again, assumed
	}
}

func find(events []Event, id string) (Event, bool) {
	i := slices.IndexFunc(events, func(e Event) bool { return e.ID == id })
	if i < 0 {
		return Event{}, false
	}
	return events[i], true
}

// Profiles maps members to their latest profile event.
func (l *Log) Profiles() map[string]Event {
	profiles := map[string]Event{}
	for _, e := range l.Events {
		if e.Type == "profile" && e.after(profiles[e.UserID]) {
			profiles[e.UserID] = e
		}
	}
	return profiles
}

// Friends holds those whose latest friendship event with member links them.
func (l *Log) Friends(member string) map[string]bool {
	latest := map[string]Event{}
	for _, e := range l.Events {
		if e.Type != "friendship" || (e.UserID != member && e.FriendID != member) {
			continue
		}
		other := e.FriendID
		if other == member {
			other = e.UserID
		}
		if e.after(latest[other]) {
			latest[other] = e
		}
	}
	friends := map[string]bool{}
	for other, e := range latest {
		if e.Linked == nil || *e.Linked {
			friends[other] = true
		}
	}
	return friends
}
