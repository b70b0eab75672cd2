package score

import (
	"iter"
	"slices"
	"sync"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/referral"
)

var teamFormula = Formula{Name: board.Team, HasTeamFigures: true, New: func(b *board.Board, p board.Period) Scorer {
	if b.Source == board.ReferralService {
		return &Given{start: p.Start}
	}
	return &team{countOwn: b.CountOwn, start: p.Start}
}}

// teamFigures takes the largest direct team off the total, so that one strong
// branch cannot carry a member up the board.
func teamFigures(total, largest event.Amount) Figures {
	score := max(0, total-largest)
	return Figures{Score: score, Total: total, Largest: largest, Qualified: score > 0}
}

// Teams is a member's own plantings, and their direct teams scored by size.
type Teams struct {
	Own     event.Amount
	Directs *index.Table
}

// team keeps each member's team totals. Add only notes a planting; Settle carries
// a whole batch up the tree at once.
type team struct {
	countOwn bool
	start    event.Instant

	totals member.Column[teamTotals]
	added  member.Column[event.Amount]

	// sorted keeps the directs of members who have many, in order of size, from
	// the first time they are asked for. Readers add to it under sortedMu.
	sortedMu sync.Mutex
	sorted   map[member.Number]*index.Table
}

// teamTotals is a member's own plantings, and the sum and largest of their direct teams.
type teamTotals struct{ own, below, largest event.Amount }

func (t teamTotals) size() event.Amount { return t.own + t.below }

// teamChange is what Settle has gathered for a member before it visits them.
type teamChange struct {
	before              teamTotals
	own, below, largest event.Amount
	// shrunk is the greatest former size of a direct team that shrank or left.
	shrunk event.Amount
}

func (c *teamChange) directChanged(before, after event.Amount) {
	c.below += after - before
	c.largest = max(c.largest, after)
	if after < before {
		c.shrunk = max(c.shrunk, before)
	}
}

// keepSortedFrom is the number of directs from which their order is kept.
const keepSortedFrom = 128

var bySize = index.Ordering{Order: board.Descending, Ties: board.Shared}

func (t *team) Add(e Event) { t.added.Set(e.Member, t.added.Get(e.Member)+e.signed()) }

// Settle makes one upward pass that visits each affected member once.
func (t *team) Settle(c Community, moves []referral.Move, changed Listener) {
	upline := c.Tree.Upline()
	var changes []teamChange
	changeOf := func(m member.Number) *teamChange {
		i := upline.Include(m)
		changes = append(changes, make([]teamChange, len(upline.Steps)-len(changes))...)
		return &changes[i]
	}
	for _, move := range moves {
		size, to := t.totals.Get(move.Member).size(), c.Tree.Referrer(move.Member)
		t.resort(c, move.Member, move.From, size, to, size)
		if size > 0 && move.From != 0 {
			changeOf(move.From).directChanged(size, 0)
		}
		if size > 0 && to != 0 {
			changeOf(to).directChanged(0, size)
		}
	}
	for m, amount := range t.added.All() {
		changeOf(m).own = amount
	}
	t.added = member.Column[event.Amount]{}

	// Reading the totals in a loop of their own lets their cache misses overlap.
	for i, step := range upline.Steps {
		changes[i].before = t.totals.Get(step.Member)
	}
	for i, step := range slices.Backward(upline.Steps) {
		change, before := changes[i], changes[i].before
		after := teamTotals{before.own + change.own, before.below + change.below, max(before.largest, change.largest)}
		if change.shrunk > 0 && change.shrunk >= after.largest {
			after.largest = 0
			for direct := range c.Tree.Directs(step.Member) {
				after.largest = max(after.largest, t.totals.Get(direct).size())
			}
		}
		t.totals.Set(step.Member, after)
		if step.Above >= 0 {
			changes[step.Above].directChanged(before.size(), after.size())
			referrer := upline.Steps[step.Above].Member
			t.resort(c, step.Member, referrer, before.size(), referrer, after.size())
		}
		changed(step.Member, t.figuresOf(before), t.figuresOf(after))
	}
}

// resort keeps the sorted directs true as m's team changes size or referrer.
func (t *team) resort(c Community, m, from member.Number, before event.Amount, to member.Number, after event.Amount) {
	if len(t.sorted) == 0 {
		return
	}
	if table := t.sorted[from]; table != nil {
		table.Remove(bySize.Key(m, c.Names.ID(m), before, 0))
	}
	if table := t.sorted[to]; table != nil {
		table.Insert(bySize.Key(m, c.Names.ID(m), after, 0))
	}
}

func (t *team) Teams(c Community, m member.Number) (Teams, bool) {
	t.sortedMu.Lock()
	defer t.sortedMu.Unlock()
	teams := Teams{Own: t.totals.Get(m).own, Directs: t.sorted[m]}
	if teams.Directs != nil {
		return teams, true
	}
	var keys []index.Key
	for direct := range c.Tree.Directs(m) {
		keys = append(keys, bySize.Key(direct, c.Names.ID(direct), t.totals.Get(direct).size(), 0))
	}
	teams.Directs = index.Sort(bySize, c.Names, keys)
	if len(keys) >= keepSortedFrom {
		if t.sorted == nil {
			t.sorted = map[member.Number]*index.Table{}
		}
		t.sorted[m] = teams.Directs
	}
	return teams, true
}

func (t *team) figuresOf(totals teamTotals) Figures {
	if t.countOwn {
		return teamFigures(totals.size(), totals.largest)
	}
	return teamFigures(totals.below, totals.largest)
}

func (t *team) Figures(m member.Number) Figures { return t.figuresOf(t.totals.Get(m)) }

func (t *team) Members() iter.Seq[member.Number] { return t.totals.Members() }

func (t *team) Summary(yield func(Event)) {
	for m, totals := range t.totals.All() {
		if totals.own != 0 {
			yield(Event{Member: m, Count: 1, At: t.start, Amount: totals.own})
		}
	}
}

func (t *team) Snapshot() Scorer {
	return &team{countOwn: t.countOwn, start: t.start, totals: t.totals.Snapshot()}
}
