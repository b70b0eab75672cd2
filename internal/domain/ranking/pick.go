package ranking

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// pickTally scores each member by one of their events. It keeps the others too,
// since a retraction can bring any of them to the front.
type pickTally struct {
	wins            func(a, b Score) bool
	timed, keepsIDs bool

	// Each member's marks form a pairing heap with the winner on top. Marks are
	// numbered from 1, like members, so that they can key the same storage.
	top   member.Column[member.Number]
	marks member.Column[mark]
	ids   member.Texts
	count member.Number
	// retracted counts marks to be dropped when they reach the top.
	retracted map[Score]int
}

type mark struct {
	at             event.Instant
	amount         event.Amount
	child, sibling member.Number
}

func isLater(a, b Score) bool {
	return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.EventID, b.EventID)) > 0
}

// bestUnder prefers the better amount, and then the first event to reach it.
func bestUnder(o Ordering) func(a, b Score) bool {
	return func(a, b Score) bool {
		return cmp.Or(cmp.Compare(o.Sortable(a.Amount), o.Sortable(b.Amount)), cmp.Compare(a.At, b.At)) < 0
	}
}

func (t *pickTally) score(m, n member.Number) Score {
	kept := t.marks.Get(n)
	return Score{Member: m, Count: 1, At: kept.at, Amount: kept.amount, EventID: t.ids.Get(n)}
}

func (t *pickTally) add(s Score) {
	if !t.keepsIDs {
		s.EventID = ""
	}
	if s.Count < 0 {
		t.takeBack(s)
		return
	}
	t.count++
	t.marks.Set(t.count, mark{at: s.At, amount: s.Amount})
	if t.keepsIDs {
		t.ids.Set(t.count, s.EventID)
	}
	t.top.Set(s.Member, t.meld(s.Member, t.top.Get(s.Member), t.count))
}

// meld joins two of m's heaps, either of which may be empty.
func (t *pickTally) meld(m, a, b member.Number) member.Number {
	if a == 0 || b == 0 {
		return a + b
	}
	if t.wins(t.score(m, b), t.score(m, a)) {
		a, b = b, a
	}
	winner, loser := t.marks.Get(a), t.marks.Get(b)
	winner.child, loser.sibling = b, winner.child
	t.marks.Set(a, winner)
	t.marks.Set(b, loser)
	return a
}

// below melds the children of m's mark n: in pairs, and then from the last pair back.
func (t *pickTally) below(m, n member.Number) (top member.Number) {
	var pairs []member.Number
	for a := t.marks.Get(n).child; a != 0; {
		b := t.marks.Get(a).sibling
		next := t.marks.Get(b).sibling
		pairs, a = append(pairs, t.meld(m, a, b)), next
	}
	for _, pair := range slices.Backward(pairs) {
		top = t.meld(m, pair, top)
	}
	return top
}

func (t *pickTally) takeBack(s Score) {
	if t.retracted == nil {
		t.retracted = map[Score]int{}
	}
	s.Count, s.EventID = 1, strings.Clone(s.EventID)
	t.retracted[s]++
	top := t.top.Get(s.Member)
	for top != 0 && strike(t.retracted, t.score(s.Member, top)) {
		top = t.below(s.Member, top)
	}
	t.top.Set(s.Member, top)
}

// strike takes one s out of counts, and reports whether there was one.
func strike(counts map[Score]int, s Score) bool {
	left, found := counts[s]
	if left > 1 {
		counts[s]--
	} else {
		delete(counts, s)
	}
	return found
}

func (t *pickTally) figures(m member.Number) Figures {
	n := t.top.Get(m)
	winner := t.marks.Get(n)
	if !t.timed {
		winner.at = 0
	}
	return Figures{Score: winner.amount, At: winner.at, Qualified: n != 0}
}

func (t *pickTally) members() iter.Seq[member.Number] { return t.top.Members() }

func (t *pickTally) summary(yield func(Score)) {
	retracted := maps.Clone(t.retracted)
	var unvisited []member.Number
	for m, top := range t.top.All() {
		for unvisited = append(unvisited, top); len(unvisited) > 0; {
			n := unvisited[len(unvisited)-1]
			unvisited = unvisited[:len(unvisited)-1]
			if s := t.score(m, n); !strike(retracted, s) {
				yield(s)
			}
			for child := t.marks.Get(n).child; child != 0; child = t.marks.Get(child).sibling {
				unvisited = append(unvisited, child)
			}
		}
	}
}
