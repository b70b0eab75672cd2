package ranking

import (
	"iter"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
)

// Result is a ranking with the prizes that it is paid by. In the zero Result nobody
// is ranked. Two that are compared must number their members alike.
type Result struct {
	Ranking *LeaderboardRanking
	Prizes  board.Prizes
}

// Final returns the result of a ranking that was read from a finalized revision.
func (r *LeaderboardRanking) Final() Result { return Result{r, r.Stored.Revision.Prizes} }

// Difference is one member in two results. An Award is never nil, and an entry in which
// they are unranked has only that.
type Difference struct{ Old, New Entry }

// DifferenceOf returns a member's entries in old and in r.
func (r Result) DifferenceOf(m member.Number, old Result) Difference {
	return Difference{old.entry(m), r.entry(m)}
}

func (r Result) entry(m member.Number) Entry {
	var entries [1]Entry
	if r.Ranking != nil {
		entries[0] = r.Ranking.Entry(r.Ranking.all, m)
		r.Ranking.SetAwards(r.Prizes, r.Ranking.all, entries[:])
	}
	e := entries[0]
	if e.Rank == 0 {
		return Entry{Award: new(Award)}
	}
	if e.Award == nil {
		e.Award = new(Award)
	}
	return e
}

// Differences yields the members whose rank, score, band or prize is not what it was in
// old: in r's order, and then those who are no longer ranked, in old's.
func (r Result) Differences(old Result) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		var ranked member.Column[bool]
		for k := range r.Ranking.all.Keys() {
			ranked.Set(k.Member(), true)
			c := r.DifferenceOf(k.Member(), old)
			same := c.Old.Rank == c.New.Rank && c.Old.Score == c.New.Score && *c.Old.Award == *c.New.Award
			if !same && !yield(c) {
				return
			}
		}
		for k := range old.Ranking.all.Keys() {
			if !ranked.Get(k.Member()) && !yield(r.DifferenceOf(k.Member(), old)) {
				return
			}
		}
	}
}

// winners yields, best first, the members whose prize is above 0.
func (r Result) winners(yield func(member.Number) bool) {
	if r.Ranking == nil {
		return
	}
	for t, award := range r.Ranking.awarded(r.Prizes) {
		if award.Prize == 0 {
			continue
		}
		for item := range r.Ranking.all.Items(t.From, t.To) {
			if !yield(item.Member) {
				return
			}
		}
	}
}

// Payees lists r's winners, best first, and then those who won only in old.
func (r Result) Payees(old Result) (payees []member.Number) {
	var listed member.Column[bool]
	for _, result := range []Result{r, old} {
		for m := range result.winners {
			if !listed.Get(m) {
				listed.Set(m, true)
				payees = append(payees, m)
			}
		}
	}
	return payees
}
