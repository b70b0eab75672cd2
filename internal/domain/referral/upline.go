package referral

import (
	"slices"

	"leaderboard/internal/domain/member"
)

// Upline is a set of members with everyone above them, each listed once. A
// referrer always comes before their directs, so walking Steps backwards visits
// every team before the member it counts for.
type Upline struct {
	Steps []Step
	tree  View
	// places holds each member's index in Steps, plus one.
	places member.Column[int32]
}

// Step is a member and the index of their referrer's step, or -1 for a root.
type Step struct {
	Member member.Number
	Above  int32
}

// Upline starts an empty set.
func (v View) Upline() *Upline { return &Upline{tree: v} }

// Include adds m and those above them, and returns m's index. It climbs only
// until it meets a member already included.
func (u *Upline) Include(m member.Number) int {
	first, above := len(u.Steps), int32(-1)
	for ; m != 0; m = u.tree.Referrer(m) {
		above = u.places.Get(m) - 1
		if above >= 0 {
			break
		}
		u.Steps = append(u.Steps, Step{Member: m})
	}
	slices.Reverse(u.Steps[first:])
	for i := first; i < len(u.Steps); i++ {
		u.Steps[i].Above, above = above, int32(i)
		u.places.Set(u.Steps[i].Member, above+1)
	}
	return int(above)
}
