package score

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/btree"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
)

// bestOf passes on to a sum each member's best amounts, and their other scores as 0.
// Of equal amounts the earlier is the better.
type bestOf struct {
	Scorer
	n, spare int
	ordering index.Ordering
	// keepsIDs is set where it matters which of two senders' equal scores counts.
	keepsIDs bool

	// scores holds those that count and the spare ones: by member, then from best to worst.
	scores     *btree.BTreeG[keptScore]
	counted    member.Column[countedScores]
	lastSerial uint64
	lacking    lacking
	start      event.Instant
}

type keptScore struct {
	member, by member.Number
	amount     event.Amount
	at         event.Instant
	id         string
	// serial tells apart scores that are otherwise the same.
	serial uint64
}

// countedScores is how many of a member's scores count, and the worst of those.
type countedScores struct {
	count int
	worst keptScore
	// spare counts the others that are kept, and forgotten the rest, none of which is
	// better than any that is kept.
	spare, forgotten int32
}

func newBestOf(sum Scorer, b *board.Board, p board.Period) *bestOf {
	best := &bestOf{Scorer: sum, n: b.BestOf, ordering: index.Ordering{Order: b.Order}, keepsIDs: b.DailyCap != nil && b.Entrant != ""}
	best.start, best.spare, best.lacking = p.Start, spareScores, lacking{}
	if b.Ties == board.Earliest {
		best.spare = math.MaxInt32 // see withTimesByUndoing
	}
	best.scores = btree.NewBTreeGOptions(best.precedes, btree.Options{NoLocks: true})
	return best
}

func (b *bestOf) precedes(x, y keptScore) bool {
	switch {
	case x.member != y.member:
		return x.member < y.member
	case x.amount != y.amount:
		return b.ordering.Sortable(x.amount) < b.ordering.Sortable(y.amount)
	}
	return cmp.Or(cmp.Compare(x.at, y.at), cmp.Compare(x.id, y.id), cmp.Compare(x.by, y.by), cmp.Compare(x.serial, y.serial)) < 0
}

func (s keptScore) event(count int32) Event {
	return Event{Member: s.member, By: s.by, Count: count, At: s.at, Amount: s.amount, ID: s.id}
}

func (b *bestOf) scoreOf(e Event) keptScore {
	score := keptScore{member: e.Member, by: e.By, amount: e.Amount, at: e.At}
	if b.keepsIDs {
		score.id = strings.Clone(e.ID)
	}
	return score
}

func (b *bestOf) Add(e Event) {
	if e.Piece == totalsPiece {
		b.Scorer.Add(e)
		return
	}
	score, counted := b.scoreOf(e), b.counted.Get(e.Member)
	switch {
	case e.Piece == forgottenPiece:
		counted.forgotten += e.Count
	case e.Piece == keptPiece: // they come in order, and the sum has them already
		b.keep(score, &counted)
	case counted.forgotten > 0 && b.followsKept(score):
		counted.forgotten += e.Count
		b.Scorer.Add(score.event(e.Count).adding(0))
	case e.Count < 0:
		b.takeBack(score, &counted)
	default:
		b.add(score, &counted)
	}
	b.counted.Set(e.Member, counted)
	b.lacking.set(e.Member, counted.count < b.n && counted.forgotten > 0)
}

// lastKept returns a member's worst score that is kept, if they have any.
func (b *bestOf) lastKept(m member.Number) keptScore {
	return nearest(b.scores.Descend, keptScore{member: m, amount: b.ordering.None()})
}

func (b *bestOf) followsKept(score keptScore) bool {
	last := b.lastKept(score.member)
	return last.member != score.member || b.precedes(last, score)
}

func (b *bestOf) add(score keptScore, counted *countedScores) {
	room := max(int(counted.spare), b.spare)
	counts, displaced := b.keep(score, counted)
	if displaced.member != 0 {
		b.Scorer.Add(displaced.event(0).adding(-displaced.amount))
	}
	if counts {
		b.Scorer.Add(score.event(1))
	} else {
		b.Scorer.Add(score.event(1).adding(0))
	}
	if int(counted.spare) > room {
		b.scores.Delete(b.lastKept(score.member))
		counted.spare, counted.forgotten = counted.spare-1, counted.forgotten+1
	}
}

// keep reports whether a score counts, and returns any that no longer does.
func (b *bestOf) keep(score keptScore, counted *countedScores) (counts bool, displaced keptScore) {
	b.lastSerial++
	score.serial = b.lastSerial
	b.scores.Set(score)
	if counted.count < b.n {
		if counted.count == 0 || b.precedes(counted.worst, score) {
			counted.worst = score
		}
		counted.count++
		return true, displaced
	}
	counted.spare++
	if b.precedes(score, counted.worst) {
		displaced, counted.worst = counted.worst, nearest(b.scores.Descend, counted.worst)
	}
	return displaced.member != 0, displaced
}

func (b *bestOf) takeBack(like keptScore, counted *countedScores) {
	score := nearest(b.scores.Ascend, like)
	b.scores.Delete(score)
	if b.precedes(counted.worst, score) {
		counted.spare--
		b.Scorer.Add(score.event(-1).adding(0))
		return
	}
	b.Scorer.Add(score.event(-1))
	switch next := nearest(b.scores.Ascend, counted.worst); {
	case next.member == score.member:
		b.Scorer.Add(next.event(0))
		counted.worst, counted.spare = next, counted.spare-1
	case counted.count == 1:
		*counted = countedScores{forgotten: counted.forgotten}
	case score == counted.worst:
		counted.count, counted.worst = counted.count-1, nearest(b.scores.Descend, score)
	default:
		counted.count--
	}
}

func (b *bestOf) Lacking() iter.Seq[member.Number] { return maps.Keys(b.lacking) }

func (b *bestOf) Refill(m member.Number, scores []Event) {
	if !b.lacking.has(m) {
		return
	}
	best, counted := make([]keptScore, len(scores)), b.counted.Get(m)
	for i, e := range scores {
		best[i] = b.scoreOf(e)
	}
	sortBy(best, b.precedes)
	for _, score := range best[counted.count:min(len(best), b.n+spareAfterRefill)] {
		counted.forgotten--
		if counts, _ := b.keep(score, &counted); counts {
			b.Scorer.Add(score.event(0))
		}
	}
	b.counted.Set(m, counted)
	b.lacking.set(m, false)
}

// nearest returns the first other score that a walk from one meets, or the zero score.
func nearest(walk func(keptScore, func(keptScore) bool), from keptScore) (found keptScore) {
	walk(from, func(score keptScore) bool {
		if score != from {
			found = score
		}
		return score == from
	})
	return found
}

func (b *bestOf) Summary(yield func(Event)) {
	summarizeBeneath(b.Scorer, yield)
	b.scores.Scan(func(score keptScore) bool {
		e := score.event(1)
		e.Piece = keptPiece
		yield(e)
		return true
	})
	for m, counted := range b.counted.All() {
		if counted.forgotten > 0 {
			yield(Event{Member: m, Count: counted.forgotten, Piece: forgottenPiece, At: b.start})
		}
	}
}

func (b *bestOf) Explain(e Evidence) Arithmetic {
	bestFirst, allowed := make([]int, len(e.Scores)), make([]event.Amount, len(e.Scores))
	for i := range bestFirst {
		bestFirst[i] = i
	}
	slices.SortStableFunc(bestFirst, func(i, j int) int {
		return cmp.Compare(b.ordering.Sortable(e.Scores[i].Amount), b.ordering.Sortable(e.Scores[j].Amount))
	})
	counted := min(b.n, len(bestFirst))
	for _, i := range bestFirst[:counted] {
		allowed[i] = e.Scores[i].Amount
	}
	a := e.explainLimited(b.Scorer, allowed, NotAmongBest)
	for _, i := range bestFirst[counted:] {
		a.Reasons[i] = NotAmongBest // an amount of 0 too
	}
	return a
}

func (b *bestOf) Snapshot() Scorer {
	return &bestOf{Scorer: b.Scorer.Snapshot(), scores: b.scores.Copy(), counted: b.counted.Snapshot(), start: b.start}
}
