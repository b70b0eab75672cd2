package naive

import (
	"cmp"
	"slices"
	"time"
)

// Log is what the service has accepted, in the order in which it arrived.
type Log struct {
	Events []Event
	Hidden map[string]bool
	// Now is the time of receipt, for events that have none of their own.
	Now time.Time

	lastReceipt time.Time
	// assumed holds the replacements whose metric rests on an event that has not arrived.
	assumed map[string]bool
}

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
	assumed := false
	if e.Type == "score" && e.Replaces != "" {
		source := target
		if live := l.standingIn(e.Replaces); l.assumed[target.ID] && live != nil {
			source = *live
		}
		assumed, target.Metric = e.Metric == "" && (!arrived || l.assumed[source.ID]), source.Metric
		e.Metric, e.OccurredAt = cmp.Or(e.Metric, target.Metric), cmp.Or(e.OccurredAt, target.OccurredAt)
		if e.OccurredAt.IsZero() || cmp.Or(e.Metric, "planting") == "planting" && (*e.Amount <= 0 || *e.Amount%Unit != 0) {
			return Refused
		}
	}
	if e.OccurredAt.IsZero() {
		e.undated, e.OccurredAt = true, slices.MaxFunc([]time.Time{l.Now, l.lastReceipt.Add(time.Nanosecond)}, time.Time.Compare)
	}
	e.keptFromHistory = e.Type == "referral" && l.breaksTree(e)
	if e.keptFromHistory && l.breaksTree(e) {
		return Refused
	}
	if e.undated {
		l.lastReceipt = e.OccurredAt
	}
	if l.assumed == nil {
		l.assumed = map[string]bool{}
	}
	l.Events, l.assumed[e.ID] = append(l.Events, e), assumed
	if e.Type != "score" || assumed || !slices.ContainsFunc(l.Events, func(other Event) bool { return other.Replaces == e.ID }) {
		return Accepted
	}
	if live := l.standingIn(e.ID); live != nil && l.assumed[live.ID] && (e.Replaces != "" || cmp.Or(live.Metric, "planting") != cmp.Or(e.Metric, "planting")) {
		live.Metric, l.assumed[live.ID] = e.Metric, false
	}
	return Accepted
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
