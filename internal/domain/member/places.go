package member

import (
	"strings"

	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/event"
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

// Places holds the regions that members' profiles name.
type Places struct {
	regions Column[[scopes]Region]
	byCode  cow.Map[string, Region]
	changes int
}

// Of returns m's region in a scope.
func (p *Places) Of(m Number, scope Scope) Region { return p.regions.Get(m)[scope] }

// Named returns the number of a code, or 0 if no profile has named it.
func (p *Places) Named(code string) Region { return p.byCode.Get(code) }

// Changes counts the times that a member's regions have changed.
func (p *Places) Changes() int { return p.changes }

// ChangedSince lists those whose regions differ in an earlier snapshot of p.
func (p *Places) ChangedSince(earlier *Places) []Number {
	return p.regions.ChangedSince(&earlier.regions)
}

func (p *Places) set(m Number, card event.Card) {
	regions := [scopes]Region{Province: p.enrol(card.Province), City: p.enrol(card.City)}
	if regions != p.regions.Get(m) {
		p.regions.Set(m, regions)
		p.changes++
	}
}

func (p *Places) enrol(code string) Region {
	region := p.byCode.Get(code)
	if region == 0 && code != "" {
		region = Region(p.byCode.Len() + 1)
		p.byCode.Set(strings.Clone(code), region)
	}
	return region
}

func (p *Places) snapshot() Places {
	return Places{p.regions.Snapshot(), p.byCode.Snapshot(), p.changes}
}
