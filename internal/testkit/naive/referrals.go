package naive

import (
	"slices"
	"time"
)

// link is a referral that stands, and the time at which a move ends it.
type link struct {
	Event
	until time.Time
	// reachesBack marks a member's first referral, sent undated. early marks a move
	// that came when the link that it moves from was not there.
	reachesBack, early bool
}

var never = time.Date(9000, 1, 1, 0, 0, 0, 0, time.UTC)

func (k *link) endBy(t time.Time) {
	if t.Before(k.until) {
		k.until = t
	}
}

// linksOf goes through the referrals and retractions in their order of arrival.
func linksOf(events []Event) (links []*link) {
	for i, e := range events {
		switch e.Type {
		case "retraction":
			links = slices.DeleteFunc(links, func(k *link) bool { return k.ID == e.TargetID })
		case "referral":
			links = refer(links, e, events[:i])
		}
	}
	return links
}

func refer(links []*link, e Event, earlier []Event) []*link {
	added := &link{Event: e, until: never}
	void := slices.ContainsFunc(earlier, func(r Event) bool { return r.TargetID == e.ID })
	if i := slices.IndexFunc(earlier, func(r Event) bool { return r.Type == "referral" && r.UserID == e.UserID && r.Replaces == e.ID }); i >= 0 {
		added.until = earlier[i].OccurredAt
		void = void || !added.until.After(e.OccurredAt)
	}
	own := slices.DeleteFunc(slices.Clone(links), func(k *link) bool { return k.UserID != e.UserID })
	added.reachesBack, added.early = e.undated && len(own) == 0 && !e.keptFromHistory, e.Replaces != ""
	for _, old := range own {
		if old.early && old.OccurredAt.After(e.OccurredAt) {
			added.endBy(old.OccurredAt)
		}
		if old.ID != e.Replaces {
			continue
		}
		added.early = false
		if old.until.After(e.OccurredAt) {
			added.endBy(old.until)
		}
		old.endBy(e.OccurredAt)
		if e.OccurredAt.After(old.OccurredAt) {
			continue
		}
		// e is a correction: it takes old's place, and starts where the link before old ends.
		added.reachesBack = old.reachesBack
		links = slices.DeleteFunc(links, func(k *link) bool { return k == old })
		for _, before := range own {
			if !void && before.until.Equal(old.OccurredAt) && before.OccurredAt.Before(e.OccurredAt) {
				before.endBy(e.OccurredAt)
			}
		}
	}
	if void {
		return links
	}
	return append(links, added)
}

// breaksTree reports whether, with e, some instant would have a member with two
// referrers, or a cycle.
func (l *Log) breaksTree(e Event) bool {
	links := linksOf(append(slices.Clone(l.Events), e))
	if len(links) == 0 || links[len(links)-1].ID != e.ID {
		return false
	}
	added, instants := links[len(links)-1], []time.Time{{}}
	for _, k := range links {
		instants = append(instants, k.OccurredAt)
	}
	return slices.ContainsFunc(instants, func(t time.Time) bool {
		holds := func(k *link) bool { return !t.Before(k.OccurredAt) && t.Before(k.until) }
		mayHold := func(k *link) bool { return holds(k) || k.reachesBack && t.Before(k.until) }
		conflicts := func(k *link) bool { return k.UserID == e.UserID && k.ReferrerID != e.ReferrerID && holds(k) }
		above := []string{e.ReferrerID}
		for i := 0; i < len(above); i++ {
			for _, k := range links {
				if k.UserID == above[i] && mayHold(k) && !slices.Contains(above, k.ReferrerID) {
					above = append(above, k.ReferrerID)
				}
			}
		}
		return holds(added) && slices.ContainsFunc(links, conflicts) || mayHold(added) && slices.Contains(above, e.UserID)
	})
}

// referrers maps each member to their referrer at the end of a period.
func (l *Log) referrers(p period) map[string]string {
	referrers := map[string]string{}
	for _, k := range linksOf(l.Events) {
		ended := !k.until.Equal(never) && p.beforeEnd(k.until)
		if !ended && (p.beforeEnd(k.OccurredAt) || p.isHistory() && k.reachesBack && referrers[k.UserID] == "") {
			referrers[k.UserID] = k.ReferrerID
		}
	}
	return referrers
}
