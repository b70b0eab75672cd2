package ranking

import (
	"iter"
	"slices"
	"sync"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// teamFigures takes the largest direct team off the total, so that one strong
// branch cannot carry a member up the board.
func teamFigures(total, largest event.Amount) Figures {
	score := max(0, total-largest)
	return Figures{Score: score, Total: total, Largest: largest, Qualified: score > 0}
}

// teamTally keeps each member's team totals. Plantings are staged by add and
// carried up the tree by settle, once for a whole batch.
type teamTally struct {
	roster   *Roster
	countOwn bool
	at       event.Instant

	teams  member.Column[team]
	staged member.Column[event.Amount]

	// wide keeps the directs of members who have many, in order of size, from
	// the first time they are asked for. Readers add to it under the lock.
	wideLock sync.Mutex
	wide     map[member.Number]*Table
}

// team is a member's own plantings, and the sum and largest of their direct teams.
type team struct{ own, below, largest event.Amount }

func (t team) size() event.Amount { return t.own + t.below }

// shift is what a pass has gathered for a member before it visits them.
type shift struct {
	before              team
	own, below, largest event.Amount
	// shrunk is the greatest former size of a direct team that shrank or left.
	shrunk event.Amount
}

func (s *shift) directChanged(before, after event.Amount) {
	s.below += after - before
	s.largest = max(s.largest, after)
	if after < before {
		s.shrunk = max(s.shrunk, before)
	}
}

const wideFrom = 128

var bySize = Ordering{Order: board.Descending, Ties: board.Shared}

func (t *teamTally) add(s Score) { t.staged.Set(s.Member, t.staged.Get(s.Member)+s.signed()) }

// settle applies the staged plantings and the moves in one upward pass that
// visits each affected member once, and reports whose figures changed.
func (t *teamTally) settle(moves []referral.Move, changed func(m member.Number, before, after Figures)) {
	upline := t.roster.Tree.Upline()
	var shifts []shift
	shiftOf := func(m member.Number) *shift {
		i := upline.Include(m)
		shifts = append(shifts, make([]shift, len(upline.Steps)-len(shifts))...)
		return &shifts[i]
	}
	for _, move := range moves {
		size, to := t.teams.Get(move.Member).size(), t.roster.Tree.Referrer(move.Member)
		t.reorder(move.Member, move.From, size, to, size)
		if size > 0 && move.From != 0 {
			shiftOf(move.From).directChanged(size, 0)
		}
		if size > 0 && to != 0 {
			shiftOf(to).directChanged(0, size)
		}
	}
	for m, amount := range t.staged.All() {
		shiftOf(m).own = amount
	}
	t.staged = member.Column[event.Amount]{}

	// Reading the teams in a pass of their own waits for many cache misses at once.
	for i, step := range upline.Steps {
		shifts[i].before = t.teams.Get(step.Member)
	}
	for i, step := range slices.Backward(upline.Steps) {
		s, before := shifts[i], shifts[i].before
		after := team{before.own + s.own, before.below + s.below, max(before.largest, s.largest)}
		if s.shrunk > 0 && s.shrunk >= after.largest {
			after.largest = t.largestDirect(step.Member)
		}
		t.teams.Set(step.Member, after)
		if step.Above >= 0 {
			shifts[step.Above].directChanged(before.size(), after.size())
			referrer := upline.Steps[step.Above].Member
			t.reorder(step.Member, referrer, before.size(), referrer, after.size())
		}
		changed(step.Member, t.figuresOf(before), t.figuresOf(after))
	}
}

func (t *teamTally) largestDirect(m member.Number) (largest event.Amount) {
	for direct := range t.roster.Tree.Directs(m) {
		largest = max(largest, t.teams.Get(direct).size())
	}
	return largest
}

// reorder keeps the wide tables true as m's team changes size or referrer.
func (t *teamTally) reorder(m, from member.Number, before event.Amount, to member.Number, after event.Amount) {
	if len(t.wide) == 0 {
		return
	}
	if table := t.wide[from]; table != nil {
		table.remove(t.sizeKey(m, before))
	}
	if table := t.wide[to]; table != nil {
		table.insert(t.sizeKey(m, after))
	}
}

func (t *teamTally) sizeKey(m member.Number, size event.Amount) key {
	return bySize.key(m, t.roster.Names.ID(m), Figures{Score: size})
}

func (t *teamTally) directs(m member.Number) *Table {
	t.wideLock.Lock()
	defer t.wideLock.Unlock()
	if table := t.wide[m]; table != nil {
		return table
	}
	var keys []key
	for direct := range t.roster.Tree.Directs(m) {
		keys = append(keys, t.sizeKey(direct, t.teams.Get(direct).size()))
	}
	table := sortedTable(bySize, t.roster, keys)
	if len(keys) >= wideFrom {
		if t.wide == nil {
			t.wide = map[member.Number]*Table{}
		}
		t.wide[m] = table
	}
	return table
}

func (t *teamTally) figuresOf(of team) Figures {
	if t.countOwn {
		return teamFigures(of.size(), of.largest)
	}
	return teamFigures(of.below, of.largest)
}

func (t *teamTally) figures(m member.Number) Figures { return t.figuresOf(t.teams.Get(m)) }

func (t *teamTally) members() iter.Seq[member.Number] { return t.teams.Members() }

func (t *teamTally) summary(yield func(Score)) {
	for m, of := range t.teams.All() {
		if of.own != 0 {
			yield(Score{Member: m, Count: 1, At: t.at, Amount: of.own})
		}
	}
}
