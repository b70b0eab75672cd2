package member

import (
	"maps"
	"math"
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Groups tells which groups members are in, of the kinds that memberships set and of
// the two that profiles do.
type Groups struct {
	Kinds  *GroupKinds
	Places *Places
}

// Of returns the code of m's group of a kind, or "". It does not allocate.
func (g Groups) Of(m Number, kind string, asOf AsOf) string {
	if event.IsRegion(kind) {
		return g.Places.Code(g.Places.Of(m, scopeOf(kind), asOf))
	}
	if k := g.Kinds.byName[kind]; k != nil {
		return string(k.codes.ID(k.members.of(m, asOf)))
	}
	return ""
}

func scopeOf(regionKind string) Scope {
	if regionKind == event.CityKind {
		return City
	}
	return Province
}

// Codes returns up to limit of a kind's groups from an offset on, and how many there are.
// They are those that a membership or group event has named, in order of first mention.
// Regions are in order of code, and include any that someone's latest profile names.
func (g Groups) Codes(kind string, offset, limit int) (codes []string, total int) {
	if !event.IsRegion(kind) {
		return g.Kinds.codes(kind, offset, limit)
	}
	codes, _ = g.Kinds.codes(kind, 0, math.MaxInt)
	codes = append(codes, g.Places.inhabited(scopeOf(kind))...)
	slices.Sort(codes)
	codes = slices.Compact(codes)
	rest := codes[min(offset, len(codes)):]
	return rest[:min(limit, len(rest))], len(codes)
}

// GroupKinds holds each kind's groups and memberships. The zero GroupKinds is ready to use.
type GroupKinds struct{ byName map[string]*groupKind }

type groupKind struct {
	// codes numbers the groups as members are numbered, so that they can key the same storage.
	codes Directory
	// cards are packed: the name, the avatar, then the time and id of their event.
	cards   Texts
	members memberships
}

// Names returns, in order, the kinds that an event has named.
func (g *GroupKinds) Names() []string { return slices.Sorted(maps.Keys(g.byName)) }

// Has reports whether an event has named a kind.
func (g *GroupKinds) Has(kind string) bool { return g.byName[kind] != nil }

func (g *GroupKinds) codes(kind string, offset, limit int) (codes []string, total int) {
	k := g.byName[kind]
	if k == nil {
		return nil, 0
	}
	for i := offset; i < k.codes.Len() && len(codes) < limit; i++ {
		codes = append(codes, string(k.codes.ID(Number(i+1))))
	}
	return codes, k.codes.Len()
}

// Card returns how a group appears. Without a group event it has no name or avatar.
func (g *GroupKinds) Card(id event.GroupID) event.GroupCard {
	card, _, _ := g.Described(id)
	return card
}

// Described is Card, with the time and id of the group's event. The id is empty if there is none.
func (g *GroupKinds) Described(id event.GroupID) (card event.GroupCard, at event.Instant, eventID string) {
	k := g.byName[id.Kind]
	if k == nil {
		return event.GroupCard{GroupID: id}, 0, ""
	}
	r := pack.NewReader(k.cards.Get(k.codes.Find(event.MemberID(id.Code))))
	return event.GroupCard{GroupID: id, Name: event.Texts(r.Text()), Avatar: r.Text()}, event.Instant(r.Int()), r.Text()
}

// Membership returns m's latest group of a kind, with the time and id of the event
// that says so. The id is empty if there is none.
func (g *GroupKinds) Membership(m Number, kind string) (code string, at event.Instant, eventID string) {
	k := g.byName[kind]
	if k == nil {
		return "", 0, ""
	}
	latest := historyOf(k.members.list(m)).latest
	return string(k.codes.ID(latest.group)), latest.At, latest.eventID
}

// AddKind makes a kind known.
func (g *GroupKinds) AddKind(kind string) { g.enrol(event.GroupID{Kind: kind}) }

func (g *GroupKinds) enrol(id event.GroupID) (*groupKind, Number) {
	k := g.byName[id.Kind]
	if k == nil {
		if g.byName == nil {
			g.byName = map[string]*groupKind{}
		}
		k = new(groupKind)
		g.byName[strings.Clone(id.Kind)] = k
	}
	if id.Code == "" {
		return k, 0
	}
	return k, k.codes.Enrol(event.MemberID(id.Code))
}

// Describe takes a group event. Its card is shown unless a later one is already held.
func (g *GroupKinds) Describe(e *event.Event) {
	card, _ := e.Body.(event.GroupCard)
	k, n := g.enrol(card.GroupID)
	_, at, id := g.Described(card.GroupID)
	if id == "" || supersedes(e.At, e.ID, at, id) {
		var w pack.Writer
		w.Text(string(card.Name))
		w.Text(card.Avatar)
		w.Int(int64(e.At))
		w.Text(e.ID)
		k.cards.Set(n, string(w.Bytes))
	}
}

// Join takes m's membership event at a position.
func (g *GroupKinds) Join(m Number, e *event.Event, position event.Position) {
	k, n := g.enrol(e.GroupID())
	k.members.add(m, membership{placed: placed{StampOf(e.At, e.Reach, position), n}, eventID: e.ID})
}

// Retract says that, as known from a position on, m's membership event was never true.
func (g *GroupKinds) Retract(m Number, e *event.Event, position event.Position) {
	k, _ := g.enrol(e.GroupID())
	k.members.retract(m, e.ID, position)
}

// Snapshot returns a copy that later changes to g do not reach.
func (g *GroupKinds) Snapshot() GroupKinds {
	byName := make(map[string]*groupKind, len(g.byName))
	for name, k := range g.byName {
		byName[name] = &groupKind{k.codes.Snapshot(), k.cards.Snapshot(), k.members.snapshot()}
	}
	return GroupKinds{byName}
}

// Write encodes g.
func (g *GroupKinds) Write(w *pack.Writer) {
	w.Count(len(g.byName))
	for name, k := range g.byName {
		w.Text(name)
		k.codes.Write(w)
		WriteEach(w, k.cards.All(), func(_ Number, card string) { w.Text(card) })
		k.members.write(w)
	}
}

// Read fills an empty GroupKinds from what Write wrote.
func (g *GroupKinds) Read(r *pack.Reader) {
	for range r.Count() {
		k, _ := g.enrol(event.GroupID{Kind: r.Text()})
		k.codes.Read(r)
		ReadEach(r, func(n Number) { k.cards.Set(n, r.Text()) })
		k.members.read(r)
	}
}
