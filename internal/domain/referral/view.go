package referral

import (
	"iter"

	"leaderboard/internal/domain/member"
)

// View is the tree as of one time. It lasts until the tree next changes.
type View struct {
	tree *Tree
	asOf member.AsOf
	// isLatest says that nothing has changed since, which is nearly always so.
	isLatest bool
}

// AsOf returns the tree as it stood.
func (t *Tree) AsOf(asOf member.AsOf) View { return View{t, asOf, t.horizon.IsPassed(asOf)} }

// Referrer returns who referred m, or 0.
func (v View) Referrer(m member.Number) member.Number {
	if v.isLatest {
		return v.tree.referrers.Get(m)
	}
	if v.tree.histories.Get(m) != nil {
		return v.tree.linksAt(m, v.asOf.Position).Holding(v.asOf).Referrer
	}
	if stamp := v.tree.stamps.Get(m); stamp.HadBegun(v.asOf) || stamp.ReachesBack(v.asOf) {
		return v.tree.referrers.Get(m)
	}
	return 0
}

// Directs yields the members whom m referred.
func (v View) Directs(m member.Number) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		t := v.tree
		for d := t.siblings.Get(m).firstDirect; d != 0; d = t.siblings.Get(d).next {
			if (v.isLatest || t.histories.Get(d) == nil && v.Referrer(d) == m) && !yield(d) {
				return
			}
		}
		if named := t.namedBy.Get(m); !v.isLatest && named != nil {
			for _, d := range *named {
				if v.Referrer(d) == m && !yield(d) {
					return
				}
			}
		}
	}
}

// Move records that a member's links have changed.
type Move struct {
	Member member.Number
	Before Links
}

// Ends returns the member's referrer before and after a move. They are the same if
// the move concerns another time than v's.
func (v View) Ends(move Move) (from, to member.Number) {
	return move.Before.Holding(v.asOf).Referrer, v.Referrer(move.Member)
}
