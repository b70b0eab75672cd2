package ranking

import (
	"cmp"
	"iter"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// pickTally scores each member by one of their events. It keeps the others too,
// since a retraction can bring any of them to the front.
type pickTally struct {
	wins            func(a, b Score) bool
	timed, keepsIDs bool

	// Each member's marks form a list with the winner first. Marks are numbered
	// from 1, like members, so that they can key the same storage.
	first member.Column[member.Number]
	marks member.Column[mark]
	ids   member.Texts
	count member.Number
}

type mark struct {
	at     event.Instant
	amount event.Amount
	next   member.Number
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
	t.thread(s.Member, t.count)
}

// thread puts mark n first in m's list if it wins, and otherwise second.
func (t *pickTally) thread(m, n member.Number) {
	winner := t.first.Get(m)
	if winner == 0 || t.wins(t.score(m, n), t.score(m, winner)) {
		t.setNext(n, winner)
		t.first.Set(m, n)
		return
	}
	t.setNext(n, t.marks.Get(winner).next)
	t.setNext(winner, n)
}

func (t *pickTally) setNext(n, next member.Number) {
	kept := t.marks.Get(n)
	kept.next = next
	t.marks.Set(n, kept)
}

// takeBack threads the member's list anew, without one mark that matches s.
func (t *pickTally) takeBack(s Score) {
	s.Count = 1
	n, found := t.first.Get(s.Member), false
	t.first.Set(s.Member, 0)
	for n != 0 {
		next := t.marks.Get(n).next
		if !found && t.score(s.Member, n) == s {
			found = true
		} else {
			t.thread(s.Member, n)
		}
		n = next
	}
}

func (t *pickTally) figures(m member.Number) Figures {
	n := t.first.Get(m)
	winner := t.marks.Get(n)
	if !t.timed {
		winner.at = 0
	}
	return Figures{Score: winner.amount, At: winner.at, Qualified: n != 0}
}

func (t *pickTally) members() iter.Seq[member.Number] { return t.first.Members() }

func (t *pickTally) summary(yield func(Score)) {
	for m, n := range t.first.All() {
		for ; n != 0; n = t.marks.Get(n).next {
			yield(t.score(m, n))
		}
	}
}
