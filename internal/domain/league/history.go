package league

import (
	"slices"
	"sort"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// History is a board's tiers over time. Its methods return a new one and leave the
// old as it was, so snapshots share it; only the newest may be changed. The zero
// History is that of a board that has never been a league.
type History struct {
	// SettledUntil is the time up to which no period is left to settle.
	SettledUntil event.Instant
	// names are the tiers now.
	names []string
	// changes ascends by position and by from.
	changes  []*Change
	imported imported
}

// Histories holds the History of each board that has one.
type Histories = cow.Map[board.Slug, History]

// Tiers says which tier each member is in. In the zero Tiers everyone is a newcomer.
type Tiers struct{ after *Change }

// Of returns the index of m's tier.
func (t Tiers) Of(m member.Number) int { return max(0, int(t.stored(m))-1) }

// IsNewcomer reports whether m has never finished a period.
func (t Tiers) IsNewcomer(m member.Number) bool { return t.stored(m) == 0 }

func (t Tiers) stored(m member.Number) uint8 {
	if t.after == nil {
		return 0
	}
	return t.after.tiers.Get(m)
}

// Position is that of the entry that made these tiers, or 0.
func (t Tiers) Position() event.Position {
	if t.after == nil {
		return 0
	}
	return t.after.Position
}

// column returns a copy to change.
func (t Tiers) column() member.Column[uint8] {
	if t.after == nil {
		return member.Column[uint8]{}
	}
	return t.after.tiers.Snapshot()
}

// TiersIn returns the tiers in which a period is played. For one that follows a
// period not yet settled, they may still change.
func (h History) TiersIn(p board.Period) Tiers {
	h = h.withoutUnfinishedImport()
	return h.tiersAfter(sort.Search(len(h.changes), func(i int) bool { return h.changes[i].from >= p.End }))
}

func (h History) tiersAfter(changes int) Tiers {
	if changes == 0 {
		return Tiers{}
	}
	return Tiers{h.changes[changes-1]}
}

func (h History) latest() Tiers { return h.tiersAfter(len(h.changes)) }

// Unsettled returns the first of a board's periods that is not settled.
func (h History) Unsettled(b *board.Board) board.Period { return b.PeriodAt(h.SettledUntil) }

// LastSettled returns a board's latest settled period, or none if no settlement has yet
// given anyone a tier.
func (h History) LastSettled(b *board.Board) []board.Period {
	if len(h.changes) == 0 {
		return nil
	}
	return []board.Period{b.PeriodAt(h.Unsettled(b).Start - 1)}
}

// Settle returns the history after a settlement of a board, logged at a position.
func (h History) Settle(b *board.Board, s Settlement, members *member.Directory, position event.Position) History {
	h = h.withoutUnfinishedImport()
	h.SettledUntil = max(h.SettledUntil, s.End)
	if len(s.Promoted)+len(s.Demoted)+len(s.Stayed) == 0 {
		return h
	}
	before := h.latest()
	c := &Change{Position: position, Period: b.PeriodAt(s.End - 1), from: s.End, oldNames: h.names, newNames: h.names, tiers: before.column()}
	for _, list := range s.lists() {
		numbers := make([]member.Number, len(*list.members))
		members.FindAll(numbers, *list.members)
		for _, m := range numbers {
			c.setTier(m, min(max(0, before.Of(m)+list.step), len(h.names)-1))
		}
	}
	return h.with(c)
}

// Define returns the history once b, which is a league, has been defined at a position
// and time. previous is nil for a new board.
func (h History) Define(b, previous *board.Board, position event.Position, at event.Instant) History {
	h = h.withoutUnfinishedImport()
	// Periods that are history, or that ended without a league, move nobody.
	h.SettledUntil = max(h.SettledUntil, b.Since)
	if previous == nil || previous.League == nil {
		h.SettledUntil = max(h.SettledUntil, at)
	}
	if previous != nil && !takeSameScores(b, previous) {
		h.imported.joined = nil
	}
	oldNames := h.names
	h.names = b.League.Tiers
	if len(h.changes) == 0 || slices.Equal(oldNames, h.names) {
		return h
	}
	before := h.latest()
	renamed, successors := mapTiers(oldNames, h.names)
	c := &Change{Position: position, Period: b.PeriodAt(at), from: at, oldNames: renamed, newNames: h.names, tiers: before.column()}
	for m := range before.after.tiers.Members() {
		c.setTier(m, successors[before.Of(m)])
	}
	return h.with(c)
}

// mapTiers says what becomes of each old tier. One whose name is kept goes on. One
// that is gone is renamed to the new name that stands in its place: after the same
// tier, or lowest. Failing that, its members go to the next lower tier that goes on,
// or else to the lowest.
func mapTiers(old, names []string) (renamed []string, successors []int) {
	renamed, below := slices.Clone(old), -1
	for i, name := range old {
		if kept := slices.Index(names, name); kept >= 0 {
			below = kept
		} else if below+1 < len(names) && !slices.Contains(renamed, names[below+1]) {
			below++
			renamed[i] = names[below]
		}
		successors = append(successors, max(0, below))
	}
	return renamed, successors
}

func (h History) with(c *Change) History {
	c.before = h.latest()
	if c.before.after != nil {
		c.from = max(c.from, c.before.after.from)
	}
	c.tiers = c.tiers.Snapshot() // from here on it is only read
	h.changes = append(h.changes, c)
	return h
}

// ChangesFrom lists the changes logged at or after a position, without those that
// another install made.
func (h History) ChangesFrom(position event.Position) []*Change {
	own := h.changes[h.imported.changes:]
	return own[sort.Search(len(own), func(i int) bool { return own[i].Position >= position }):]
}

// Write encodes h.
func (h History) Write(w *pack.Writer) {
	w.Int(int64(h.SettledUntil))
	writeNames(w, h.names)
	h.imported.write(w)
	w.Count(len(h.changes))
	for _, c := range h.changes {
		c.write(w)
	}
}

// ReadHistory decodes what Write wrote.
func ReadHistory(r *pack.Reader) History {
	h := History{SettledUntil: event.Instant(r.Int()), names: readNames(r), imported: readImported(r)}
	for range r.Count() {
		h = h.with(readChange(r, h.latest()))
	}
	return h
}
