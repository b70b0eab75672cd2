package ranking

import (
	"cmp"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// Plan is a board compiled into independent parts. A score passes through them
// in this order:
//
//	Feed       which scores count
//	Board      its window: which periods a score counts in
//	Formula    what figures a member's scores make
//	Partition  which part of the ranking the member is also in
//	Ordering   how figures become ranks
type Plan struct {
	*board.Board
	Feed     string
	Ordering index.Ordering
	formula  score.Formula
}

// Compile fails only for a formula that this release does not know. It checks
// nothing else, so that a definition in the log stays readable when a rule is
// tightened.
func Compile(b *board.Board) (*Plan, error) {
	formula, err := score.FormulaNamed(b.Formula)
	return &Plan{Board: b, Feed: b.Feed(), Ordering: index.Ordering{Order: b.Order, Ties: b.Ties}, formula: formula}, err
}

// AsOf says how a period takes members' referrers and regions: as they stood at its
// end. A period that ended before its board was created is history, which first
// placements without a date fill in.
func (p *Plan) AsOf(period board.Period) member.AsOf {
	asOf := member.Latest
	asOf.Before = period.End
	if p.Publishes(period) {
		asOf.FirstBefore = period.End
	}
	return asOf
}

// CheckRules fills in the defaults of rules that an admin has sent, and refuses
// those that make no sense.
func CheckRules(r *board.Rules) error {
	_, err := score.FormulaNamed(r.Formula)
	return cmp.Or(err, r.Normalize())
}
