package ranking

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// Change is a stretch of the log, as far as rankings care. The roster already
// shows its outcome; Moves, Toggled and Relocated say how things stood before,
// and name a member at most once.
type Change struct {
	// Scores are by feed.
	Scores    map[string][]Score
	Moves     []referral.Move
	Toggled   map[member.Number]bool
	Relocated map[member.Number]member.Place
}

// Apply brings a ranked r up to date. A change that is large beside the ranking
// is cheaper to sort afresh than to move entry by entry.
func (r *LeaderboardRanking) Apply(c *Change) {
	scores := c.Scores[r.feed]
	if len(scores) > max(event.MaxBatch, r.all.Len()/4) {
		r.AddAll(c)
		r.rankAfter(c.Moves)
		return
	}
	r.Relocate(c.Relocated)
	r.toggle(c.Toggled)
	staging, stages := r.tally.(settler)
	for _, s := range scores {
		switch {
		case !r.Period.Contains(s.At):
		case stages:
			r.tally.add(s)
		default:
			before := r.tally.figures(s.Member)
			r.tally.add(s)
			r.refigure(s.Member, before, r.tally.figures(s.Member))
		}
	}
	if stages && len(scores)+len(c.Moves) > 0 {
		staging.settle(c.Moves, r.refigure)
	}
}

func (r *LeaderboardRanking) toggle(wasHidden map[member.Number]bool) {
	for m, was := range wasHidden {
		if f := r.tally.figures(m); r.roster.Hidden.Get(m) != was {
			if was {
				r.replace(m, Figures{}, f)
			} else {
				r.replace(m, f, Figures{})
			}
		}
	}
}

func (r *LeaderboardRanking) refigure(m member.Number, before, after Figures) {
	switch {
	case before == after:
	case r.roster.Hidden.Get(m):
		r.touched.note(m, before, after)
	default:
		r.replace(m, before, after)
	}
}

// replace changes m's line. Most members above a planter keep their score, and
// so their key.
func (r *LeaderboardRanking) replace(m member.Number, before, after Figures) {
	r.fingerprint += fingerprint(m, after) - fingerprint(m, before)
	r.touched.note(m, before, after)
	if before.Qualified == after.Qualified && before.Score == after.Score && before.At == after.At {
		return
	}
	id := r.roster.Names.ID(m)
	for table := range r.tablesOf(m) {
		if before.Qualified {
			table.remove(r.ordering.key(m, id, before))
		}
		if after.Qualified {
			table.insert(r.ordering.key(m, id, after))
		}
	}
}
