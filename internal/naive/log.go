package naive

import "slices"

// Log is what the service has accepted. The order of Events does not matter.
type Log struct {
	Events []Event
	Hidden map[string]bool
}

// Outcome is what becomes of a well-formed event.
type Outcome int

// The outcomes of Add.
const (
	Accepted Outcome = iota
	Duplicate
	Refused // a second referrer, or a cycle
)

// Add keeps e if the service should. It takes a known id for a true repeat.
func (l *Log) Add(e Event) Outcome {
	if slices.ContainsFunc(l.Events, func(old Event) bool { return old.ID == e.ID }) {
		return Duplicate
	}
	if e.Type == "referral" && !l.retracted()[e.ID] && l.breaksTree(e) {
		return Refused
	}
	l.Events = append(l.Events, e)
	return Accepted
}

func (l *Log) breaksTree(e Event) bool {
	trial := Log{Events: append(slices.Clone(l.Events), Event{Type: "retraction", TargetID: e.Replaces})}
	referrers := trial.Referrers()
	if current, has := referrers[e.UserID]; has {
		return current != e.ReferrerID
	}
	for above := e.ReferrerID; above != ""; above = referrers[above] {
		if above == e.UserID {
			return true
		}
	}
	return false
}

// retracted holds the ids that any event cancels. A replacement cancels for
// good, even when it is itself retracted.
func (l *Log) retracted() map[string]bool {
	ids := map[string]bool{}
	for _, e := range l.Events {
		ids[e.TargetID], ids[e.Replaces] = true, true
	}
	return ids
}

// live lists the scores or the referrals that still count.
func (l *Log) live(eventType string) []Event {
	retracted := l.retracted()
	var events []Event
	for _, e := range l.Events {
		if e.Type == eventType && !retracted[e.ID] {
			events = append(events, e)
		}
	}
	return events
}

// Referrers maps each referred member to their referrer.
func (l *Log) Referrers() map[string]string {
	referrers := map[string]string{}
	for _, e := range l.live("referral") {
		referrers[e.UserID] = e.ReferrerID
	}
	return referrers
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
