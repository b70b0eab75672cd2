package member

import (
	"strings"

	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Scope is a way to divide members into regions.
type Scope uint8

// The scopes.
const (
	Province Scope = iota
	City
	scopes
)

// Code returns the card's region in this scope.
func (s Scope) Code(card event.Card) string {
	return [scopes]string{Province: card.Province, City: card.City}[s]
}

// Region numbers a province or city code; 0 is none.
type Region uint32

// Places holds the regions that members' profiles have named, over time.
type Places struct {
	// latest holds the regions of each member's latest profile, and stamps that
	// profile's stamp while it is their only one.
	latest Column[regions]
	stamps Column[Stamp]
	// histories lists the profiles of members who have had several, in the log's
	// order. A list is only appended to, so snapshots share its memory.
	histories Column[*[]placement]
	horizon   Horizon

	byCode  cow.Map[string, Region]
	codes   []string
	changes int
	// residents counts the members whose latest profile names a region.
	residents [scopes]cow.Map[Region, int]
}

type regions [scopes]Region

// placement is what one profile says of a member's regions.
type placement struct {
	Stamp
	eventID string
	regions regions
}

// Of returns m's region in a scope.
func (p *Places) Of(m Number, scope Scope, asOf AsOf) Region {
	if p.horizon.IsPassed(asOf) {
		return p.latest.Get(m)[scope]
	}
	history := []placement{{Stamp: p.stamps.Get(m), regions: p.latest.Get(m)}}
	if several := p.histories.Get(m); several != nil {
		history = *several
	}
	var holding, first *placement
	for i := range history {
		next := &history[i]
		if next.Position() > asOf.Position {
			break
		}
		if next.At < asOf.Before && (holding == nil || supersedes(next.At, next.eventID, holding.At, holding.eventID)) {
			holding = next
		}
		if first == nil && next.regions[scope] != 0 {
			first = next
		}
	}
	switch {
	case holding != nil && holding.regions[scope] != 0:
		return holding.regions[scope]
	case first != nil && first.At >= asOf.Before && (first.ReachesBack(asOf) || first.Reach() == event.ForAllTime):
		return first.regions[scope]
	default:
		return 0
	}
}

// Differ reports whether m's regions differ as of two times.
func (p *Places) Differ(m Number, a, b AsOf) bool {
	return p.Of(m, Province, a) != p.Of(m, Province, b) || p.Of(m, City, a) != p.Of(m, City, b)
}

// Named returns the number of a code, or 0 if no profile has named it.
func (p *Places) Named(code string) Region { return p.byCode.Get(code) }

// Code is the reverse of Named.
func (p *Places) Code(region Region) string {
	if region == 0 {
		return ""
	}
	return p.codes[region-1]
}

// Changes counts the profiles and erasures that may have changed someone's regions.
func (p *Places) Changes() int { return p.changes }

// ChangedSince lists, perhaps more than once, those whose regions may differ in an
// earlier snapshot of p.
func (p *Places) ChangedSince(earlier *Places) []Number {
	return append(p.latest.ChangedSince(&earlier.latest), p.histories.ChangedSince(&earlier.histories)...)
}

// add takes a profile. previousID names the member's latest one before it, if any,
// and isLatest says whether this one takes its place.
func (p *Places) add(m Number, added placement, previousID string, isLatest bool) {
	history := p.histories.Get(m)
	if history == nil && previousID != "" {
		history = &[]placement{{p.stamps.Get(m), strings.Clone(previousID), p.latest.Get(m)}}
	}
	if history == nil {
		p.stamps.Set(m, added.Stamp)
	} else {
		added.eventID = strings.Clone(added.eventID)
		p.histories.Set(m, new(append(*history, added)))
	}
	if isLatest && added.regions != p.latest.Get(m) {
		p.setLatest(m, added.regions)
	}
	if history != nil || added.regions != (regions{}) {
		p.changes++
	}
	p.horizon.Extend(added.At, added.Position())
}

func (p *Places) setLatest(m Number, now regions) {
	for scope, was := range p.latest.Get(m) {
		residents := &p.residents[scope]
		residents.Set(was, residents.Get(was)-1)
		residents.Set(now[scope], residents.Get(now[scope])+1)
	}
	p.latest.Set(m, now)
}

// inhabited returns the codes of the regions that someone's latest profile names.
func (p *Places) inhabited(scope Scope) (codes []string) {
	for region, residents := range p.residents[scope].All() {
		if region != 0 && residents > 0 {
			codes = append(codes, p.Code(region))
		}
	}
	return codes
}

func (p *Places) erase(m Number) {
	p.setLatest(m, regions{})
	p.histories.Set(m, nil)
	p.changes++
}

func (p *Places) regionsOf(card event.Card) regions {
	return regions{Province: p.enrol(card.Province), City: p.enrol(card.City)}
}

func (p *Places) enrol(code string) Region {
	region := p.byCode.Get(code)
	if region == 0 && code != "" {
		p.codes = append(p.codes, strings.Clone(code))
		region = Region(len(p.codes))
		p.byCode.Set(p.codes[region-1], region)
	}
	return region
}

func (p *Places) snapshot() Places {
	residents := [scopes]cow.Map[Region, int]{p.residents[Province].Snapshot(), p.residents[City].Snapshot()}
	return Places{p.latest.Snapshot(), p.stamps.Snapshot(), p.histories.Snapshot(), p.horizon, p.byCode.Snapshot(), p.codes, p.changes, residents}
}

// write encodes what m's latest profile does not tell of their regions.
func (p *Places) write(w *pack.Writer, m Number) {
	history := p.histories.Get(m)
	if history == nil {
		w.Count(0)
		p.stamps.Get(m).Write(w)
		return
	}
	w.Count(len(*history))
	for _, placed := range *history {
		placed.Write(w)
		w.Text(placed.eventID)
		for _, region := range placed.regions {
			w.Text(p.Code(region))
		}
	}
}

func (p *Places) read(r *pack.Reader, m Number, latest regions) {
	var history []placement
	for range r.Count() {
		placed := placement{ReadStamp(r), strings.Clone(r.Text()), regions{p.enrol(r.Text()), p.enrol(r.Text())}}
		p.horizon.Extend(placed.At, placed.Position())
		history = append(history, placed)
	}
	if history == nil {
		p.add(m, placement{Stamp: ReadStamp(r), regions: latest}, "", true)
		return
	}
	p.histories.Set(m, &history)
	p.setLatest(m, latest)
}
