package score

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/member"
)

// A retraction can make any of a member's scores the one that counts, but keeping them all
// would make memory grow with the log. So a scorer keeps those that count and a few spare
// ones, and only counts the rest. When the spare ones run out, the member's figures are
// wrong until the scorer has been given all of their scores again.
const (
	spareScores = 3
	// spareAfterRefill is more, so that a run of retractions needs few refills.
	spareAfterRefill = 63
)

// Refiller is the part of a Scorer that deals with scores it has not kept.
type Refiller interface {
	// Lacking yields, perhaps more than once, those whose figures are wrong until Refill.
	// It may change figures as Settle would, without reporting it.
	Lacking() iter.Seq[member.Number]
	// Refill takes all of a member's live scores, in any order, and may reorder them.
	Refill(m member.Number, scores []Event)
}

// neverLacking completes a Scorer that can take any score back.
type neverLacking struct{}

func (neverLacking) Lacking() iter.Seq[member.Number] { return func(func(member.Number) bool) {} }

func (neverLacking) Refill(member.Number, []Event) {}

// lacking is the set of members who need a refill.
type lacking map[member.Number]struct{}

func (l lacking) set(m member.Number, lacks bool) {
	if lacks {
		l[m] = struct{}{}
	} else {
		delete(l, m)
	}
}

func (l lacking) has(m member.Number) bool {
	_, lacks := l[m]
	return lacks
}

// sortBy sorts scores by a strict order.
func sortBy[Score Event | keptScore](scores []Score, precedes func(x, y Score) bool) {
	slices.SortFunc(scores, func(x, y Score) int {
		if precedes(x, y) {
			return -1
		}
		return 1
	})
}

// Piece says which piece of a scorer an Event of its Summary rebuilds. It is 0 for a
// score of the log, which concerns them all.
type Piece uint8

const (
	// totalsPiece is for the sums beneath whatever keeps single scores.
	totalsPiece Piece = 1 + iota
	// keptPiece is a score that is kept, and forgottenPiece has the Count of the others.
	keptPiece
	forgottenPiece
	// timelinePiece is one of the latest scores, under earliest ties. reachedPiece has the
	// Count of the earlier ones, and the time at which the member's score was reached.
	timelinePiece
	reachedPiece
)

// summarizeBeneath yields the Summary of a scorer that another wraps, marked so that the
// other will pass it on untouched.
func summarizeBeneath(wrapped Scorer, yield func(Event)) {
	wrapped.Summary(func(e Event) {
		e.Piece = max(e.Piece, totalsPiece)
		yield(e)
	})
}
