package member

import (
	"cmp"
	"iter"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Scope is a way to divide members into regions.
type Scope uint8

// The scopes.
const (
	Province Scope = iota
	City
	Scopes
)

// Code returns the card's region in this scope.
func (s Scope) Code(card event.Card) string {
	return [Scopes]string{Province: card.Province, City: card.City}[s]
}

// Region numbers a province or city code; 0 is none.
type Region uint32

// Place is a member's region in each scope.
type Place [Scopes]Region

// Profiles holds each member's latest card. The zero Profiles is ready to use.
type Profiles struct {
	// records are packed: the card, then the time and id of its event.
	records Texts
	places  Column[Place]
	regions map[string]Region
}

// supersedes orders two statements of one fact: the later wins, and at equal
// times the greater event id, so that arrival order does not matter.
func supersedes(at event.Instant, id string, oldAt event.Instant, oldID string) bool {
	return cmp.Or(cmp.Compare(at, oldAt), cmp.Compare(id, oldID)) > 0
}

// Card returns m's card, which is empty when they have no profile.
func (p *Profiles) Card(m Number) event.Card {
	return event.ReadCard(pack.NewReader(p.records.Get(m)))
}

// Fetch makes the cards of a Batch of members quick to read next.
func (p *Profiles) Fetch(members []Number) { p.records.fetch(members) }

// StatedAt returns the time of m's profile, if they have one.
func (p *Profiles) StatedAt(m Number) (at event.Instant, stated bool) {
	at, id := p.statement(m)
	return at, id != ""
}

func (p *Profiles) statement(m Number) (at event.Instant, id string) {
	r := pack.NewReader(p.records.Get(m))
	event.ReadCard(r)
	return event.Instant(r.Int()), r.Text()
}

// Members yields those who have a profile.
func (p *Profiles) Members() iter.Seq[Number] { return p.records.spans.Members() }

// Place returns m's regions.
func (p *Profiles) Place(m Number) Place { return p.places.Get(m) }

// Region returns the number of a code, or 0 if no profile has named it.
func (p *Profiles) Region(code string) Region { return p.regions[code] }

// State takes a profile event, unless a later one is already held.
func (p *Profiles) State(m Number, e *event.Event) {
	if at, id := p.statement(m); id != "" && !supersedes(e.At, e.ID, at, id) {
		return
	}
	w := pack.Writer{Bytes: make([]byte, 0, 192)}
	e.Card.Write(&w)
	w.Int(int64(e.At))
	w.Text(e.ID)
	p.set(m, string(w.Bytes))
}

// Erase forgets m's profile.
func (p *Profiles) Erase(m Number) { p.set(m, "") }

func (p *Profiles) set(m Number, record string) {
	p.records.Set(m, record)
	card := p.Card(m)
	p.places.Set(m, Place{Province: p.enrol(card.Province), City: p.enrol(card.City)})
}

func (p *Profiles) enrol(code string) Region {
	region, known := p.regions[code]
	if known || code == "" {
		return region
	}
	if p.regions == nil {
		p.regions = map[string]Region{}
	}
	region = Region(len(p.regions) + 1)
	p.regions[strings.Clone(code)] = region
	return region
}

// FreezeCards returns a copy that answers Card and that later events do not reach.
func (p *Profiles) FreezeCards() *Profiles { return &Profiles{records: p.records.Clone()} }

// Write encodes p.
func (p *Profiles) Write(w *pack.Writer) {
	WriteEach(w, p.records.All(), func(_ Number, record string) { w.Text(record) })
}

// Read fills empty profiles from what Write wrote.
func (p *Profiles) Read(r *pack.Reader) { ReadEach(r, func(m Number) { p.set(m, r.Text()) }) }
