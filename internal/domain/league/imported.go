package league

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// imported is what a History has taken from another install.
type imported struct {
	parts int
	// changes is how many of the history's first changes came from there.
	changes int
	// position is that of the last part, and 0 until it has come.
	position event.Position
	// joined holds, by the period's end, those who had joined it there, in order.
	joined map[event.Instant][]member.Number
}

// withoutUnfinishedImport drops the parts of an import whose last has not come. They
// count for nothing until then, and their tiers may be ones that the board lacks.
func (h History) withoutUnfinishedImport() History {
	if h.imported.parts == 0 || h.imported.position != 0 {
		return h
	}
	return History{SettledUntil: h.SettledUntil, names: h.names}
}

// HasPart reports whether a part needs no importing. Until the last has come, a first
// part starts the import again.
func (h History) HasPart(p *Part) bool {
	return p.Number < h.imported.parts && (p.Number > 0 || h.imported.position != 0)
}

// Takes reports whether a part is for a board with this history: one with the same
// rules but for the league, and with no tiers yet that an import would overwrite.
func (h History) Takes(b *board.Board, p *Part) bool {
	rules := p.Rules
	rules.League = b.League
	return b.Equal(rules) && h.imported.position == 0 && len(h.changes) == h.imported.changes
}

// CheckNext refuses a part that cannot follow those that h has taken.
func (h History) CheckNext(p *Part) error {
	if p.Number != 0 && p.Number != h.imported.parts {
		return fault.New(fault.Conflict, "part_missing", fmt.Sprintf("part.number: part %d must come first", h.imported.parts))
	}
	if p.Last == nil || p.Number == 0 || len(h.changes) == 0 {
		return nil
	}
	tiers := len(p.Last.tiers())
	for _, stored := range h.latest().after.tiers.All() {
		if int(stored) > tiers {
			return fault.Invalid("part.last.leagues", "lacks a tier that an earlier part gave to a member")
		}
	}
	return nil
}

// Import returns the history after a part that is logged at a position.
func (h History) Import(p *Part, members *member.Directory, position event.Position) History {
	if p.Number == 0 {
		h = h.withoutUnfinishedImport()
	}
	h.imported.parts++
	numbers := make([]member.Number, len(p.Members))
	for i, id := range p.Members {
		numbers[i] = members.Enrol(id)
	}
	switch {
	case p.Tier != nil:
		return h.withImportedTier(*p.Tier, numbers, position)
	case p.Joined != nil:
		end, joined := event.InstantOf(p.Joined.End), map[event.Instant][]member.Number{}
		maps.Copy(joined, h.imported.joined)
		joined[end] = append(joined[end], numbers...)
		h.imported.joined = joined
	case p.Last != nil:
		h.SettledUntil, h.names = event.InstantOf(p.Last.SettledUntil), p.Last.tiers()
		h.imported.position = position
	}
	return h
}

// withImportedTier keeps one change for each time, however many parts it takes.
func (h History) withImportedTier(tier TierFrom, members []member.Number, position event.Position) History {
	c := &Change{Position: position, from: event.InstantOf(tier.From), tiers: h.latest().column()}
	for _, m := range members {
		c.setTier(m, int(tier.Index))
	}
	if last := len(h.changes) - 1; last >= 0 && h.changes[last].from == c.from {
		h.changes = slices.Clip(h.changes[:last])
	}
	h = h.with(c)
	h.imported.changes = len(h.changes)
	return h
}

// takeSameScores reports whether the same scores make members join both boards.
func takeSameScores(a, b *board.Board) bool {
	return a.Metric == b.Metric && a.Where == b.Where && reflect.DeepEqual(a.ThenBy, b.ThenBy)
}

// Cohorts starts a period of a board, with those who had joined it before an import.
func (h History) Cohorts(rules *board.League, p board.Period) *Cohorts {
	c := NewCohorts(rules, h.TiersIn(p))
	if h.imported.position != 0 {
		c.importedAt = h.imported.position
		for _, m := range h.imported.joined[p.End] {
			c.Join(m)
		}
	}
	return c
}

func (i *imported) write(w *pack.Writer) {
	w.Int(int64(i.parts))
	w.Int(int64(i.changes))
	w.Int(int64(i.position))
	w.Count(len(i.joined))
	for end, members := range i.joined {
		w.Int(int64(end))
		writeMembers(w, members)
	}
}

func readImported(r *pack.Reader) imported {
	i := imported{int(r.Int()), int(r.Int()), event.Position(r.Int()), map[event.Instant][]member.Number{}}
	for range r.Count() {
		end := event.Instant(r.Int())
		i.joined[end] = readMembers(r)
	}
	return i
}
