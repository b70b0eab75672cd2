package league

import (
	"cmp"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// Change is a settlement, or a definition with other tiers, and everyone's tier after it.
type Change struct {
	Position event.Position
	// Period is the one that was settled, or that was open at the definition.
	Period board.Period

	// from says which periods are played in these tiers: those that end later.
	from   event.Instant
	before Tiers
	// oldNames has a renamed tier under its new name, since nobody moves by that.
	oldNames, newNames []string
	// tiers holds 1 more than each member's tier, and 0 for a newcomer.
	tiers member.Column[uint8]
}

// Reason says why a member changed tier.
type Reason string

// The reasons.
const (
	Promoted    Reason = "promoted"
	Demoted     Reason = "demoted"
	TierRemoved Reason = "tierRemoved"
)

// Move is one member's change of tier.
type Move struct {
	Member   member.Number
	From, To string
	Reason   Reason
}

func (c *Change) setTier(m member.Number, tier int) {
	if stored := uint8(tier + 1); c.tiers.Get(m) != stored {
		c.tiers.Set(m, stored)
	}
}

// Moves lists those whom c moved, in the order of their numbers.
func (c *Change) Moves() (moves []Move) {
	for m := range c.tiers.Members() {
		from, to := c.before.Of(m), Tiers{c}.Of(m)
		move := Move{m, c.oldNames[from], c.newNames[to], Promoted}
		switch {
		case move.From == move.To:
			continue
		case !slices.Contains(c.newNames, move.From):
			move.Reason = TierRemoved
		case to < from:
			move.Reason = Demoted
		}
		moves = append(moves, move)
	}
	slices.SortFunc(moves, func(a, b Move) int { return cmp.Compare(a.Member, b.Member) })
	return moves
}

// changedTiers yields the values in c.tiers that differ from those before c.
func (c *Change) changedTiers(yield func(member.Number, uint8) bool) {
	for m, stored := range c.tiers.All() {
		if stored != c.before.stored(m) && !yield(m, stored) {
			return
		}
	}
}

// write encodes only the tiers that c changed.
func (c *Change) write(w *pack.Writer) {
	w.Text(c.Period.Key)
	for _, n := range [...]int64{int64(c.Period.Start), int64(c.Period.End), int64(c.Period.Opens), int64(c.Position), int64(c.from)} {
		w.Int(n)
	}
	writeNames(w, c.oldNames)
	writeNames(w, c.newNames)
	member.WriteEach(w, c.changedTiers, func(_ member.Number, stored uint8) { w.Int(int64(stored)) })
}

func readChange(r *pack.Reader, before Tiers) *Change {
	instant := func() event.Instant { return event.Instant(r.Int()) }
	c := &Change{
		Period:   board.Period{Key: strings.Clone(r.Text()), Start: instant(), End: instant(), Opens: instant()},
		Position: event.Position(r.Int()), from: instant(), oldNames: readNames(r), newNames: readNames(r), tiers: before.column(),
	}
	member.ReadColumn(r, &c.tiers)
	return c
}

func writeNames(w *pack.Writer, names []string) {
	w.Count(len(names))
	for _, name := range names {
		w.Text(name)
	}
}

func readNames(r *pack.Reader) (names []string) {
	for range r.Count() {
		names = append(names, strings.Clone(r.Text()))
	}
	return names
}
