package naive

import "slices"

// liveScores lists the scores that count: of each chain that is not retracted,
// the one that stands.
func (l *Log) liveScores() (live []Event) {
	named, replacements := map[string]bool{}, []Event{}
	for _, e := range l.Events {
		named[e.TargetID], named[e.Replaces] = true, true
		if e.Type == "score" && e.Replaces != "" {
			replacements = append(replacements, e)
		}
	}
	seen := map[string]bool{}
	for _, e := range l.Events {
		switch {
		case e.Type != "score" || seen[e.ID]:
		case e.Replaces == "" && !named[e.ID]:
			live = append(live, e)
		default:
			chain := chainOf(replacements, e.ID)
			for id := range chain {
				seen[id] = true
			}
			if replacement, replaced := standing(replacements, chain); replaced {
				e = replacement
			}
			if !l.retracts(chain) {
				live = append(live, e)
			}
		}
	}
	return live
}

// standingIn returns the replacement that counts in an id's chain, or nil.
func (l *Log) standingIn(id string) *Event {
	replacements := slices.DeleteFunc(slices.Clone(l.Events), func(e Event) bool { return e.Type != "score" || e.Replaces == "" })
	chain := chainOf(replacements, id)
	if live, replaced := standing(replacements, chain); replaced && !l.retracts(chain) {
		return &l.Events[slices.IndexFunc(l.Events, func(e Event) bool { return e.ID == live.ID })]
	}
	return nil
}

// chainOf returns the ids that replacements link to one id, directly or not.
func chainOf(replacements []Event, id string) map[string]bool {
	chain := map[string]bool{id: true}
	for size := 0; size != len(chain); {
		size = len(chain)
		for _, e := range replacements {
			if chain[e.ID] || chain[e.Replaces] {
				chain[e.ID], chain[e.Replaces] = true, true
			}
		}
	}
	return chain
}

// standing returns the last of a chain's replacements to arrive or, if that one
// had been replaced before it came, what stood in its place.
func standing(replacements []Event, chain map[string]bool) (Event, bool) {
	for i, e := range slices.Backward(replacements) {
		if !chain[e.ID] {
			continue
		}
		if later := chainOf(replacements[:i], e.ID); len(later) > 1 && !later[e.Replaces] {
			return standing(replacements[:i], later)
		}
		return e, true
	}
	return Event{}, false
}

// retracts reports whether a retraction names a chain by an id that was not known
// to be another type of event.
func (l *Log) retracts(chain map[string]bool) bool {
	for i, e := range l.Events {
		if chain[e.TargetID] {
			if target, arrived := find(l.Events[:i], e.TargetID); !arrived || target.Type == "score" {
				return true
			}
		}
	}
	return false
}
