package ranking

import (
	"iter"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
)

// Result is a ranking with the prizes that it is paid by. In the zero Result nobody
// is ranked. Two that are compared must number members alike.
type Result struct {
	Ranking *LeaderboardRanking
	Prizes  board.Prizes
}

// Final returns the result of a ranking that was read from a finalized revision.
func (r *LeaderboardRanking) Final() Result { return Result{r, r.Stored.Revision.Prizes} }

// Outcome is how one entrant fares in a Result. Its Award is never nil, is shared with
// others, and is all that an unranked entrant has.
type Outcome struct {
	Rank   int
	Score  event.Amount
	ThenBy score.Columns
	Award  *Award
}

var unrankedOutcome = Outcome{Award: new(Award)}

// Difference is one entrant, under one key, in two results.
type Difference struct {
	Key    string
	UserID event.MemberID
	// Member is 0 for a group or a tag's value.
	Member   member.Number
	Old, New Outcome
}

func (r Result) under(key string) Result {
	if r.Ranking != nil {
		r.Ranking = r.Ranking.Under(key)
	}
	return r
}

// outcomes yields the entrants at some places of one ranking, in order.
func (r Result) outcomes(from, to int) iter.Seq2[member.Number, Outcome] {
	return func(yield func(member.Number, Outcome) bool) {
		one, o := r.Ranking, unrankedOutcome
		payout, mayWin := one.Payout(r.Prizes), r.Prizes.HasBands()
		for item := range one.all.Items(from, to) {
			if mayWin && item.Rank != o.Rank {
				first, end := one.all.TieAt(item.Place)
				award := payout.Award(Tie{item.Rank, first, end, item.Score})
				mayWin = award.Band != "" // no later tie has a band either
				if award != *o.Award {
					o.Award = new(award)
				}
			}
			o.Rank, o.Score = item.Rank, item.Score
			if one.Layout.ThenBy > 0 {
				o.ThenBy = one.Figures(item.Member).ThenBy
			}
			if !yield(item.Member, o) {
				return
			}
		}
	}
}

// search finds one entrant's outcome in one ranking.
func (r Result) search(m member.Number) Outcome {
	if position := r.Ranking.Entry(r.Ranking.all, m).Position; position != 0 {
		for _, o := range r.outcomes(position-1, position) {
			return o
		}
	}
	return unrankedOutcome
}

// finder returns the quicker way to find a number of entrants' outcomes in one ranking:
// a search for each, or one pass over it all.
func (r Result) finder(sought int) func(member.Number) Outcome {
	const placesPerSearch = 32
	if r.Ranking == nil {
		return func(member.Number) Outcome { return unrankedOutcome }
	}
	count := r.Ranking.all.Len()
	if sought*placesPerSearch < count {
		return r.search
	}
	var positions member.Column[int32]
	byPosition := append(make([]Outcome, 0, 1+count), unrankedOutcome)
	for m, o := range r.outcomes(0, count) {
		positions.Set(m, int32(len(byPosition)))
		byPosition = append(byPosition, o)
	}
	return func(m member.Number) Outcome { return byPosition[positions.Get(m)] }
}

// beside yields some of r's entrants with their outcomes in r as New and in other as Old,
// if keep holds for those. places says how many to take of one of r's rankings.
func (r Result) beside(other Result, places func(Result) int, keep func(own, others Outcome) bool) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		if r.Ranking == nil {
			return
		}
		if other.Ranking != nil && other.Ranking.Layout.Entrant != r.Ranking.Layout.Entrant {
			other = Result{} // a clan is not the city or the member that has the same code
		}
		for one := range r.Ranking.Rankings {
			own := Result{one, r.Prizes}
			count := places(own)
			find := other.under(one.Key).finder(count)
			for m, o := range own.outcomes(0, count) {
				d, inOther := Difference{Key: one.Key, New: o}, m
				if one.entrants == nil {
					d.Member = m
				} else if other.Ranking != nil {
					inOther = other.Ranking.EntrantNamed(string(one.ids().ID(m)))
				}
				d.Old = find(inOther)
				if !keep(d.New, d.Old) {
					continue
				}
				d.UserID = one.ids().ID(m)
				if !yield(d) {
					return
				}
			}
		}
	}
}

// compare yields those of r's entrants for whom keep holds, in its order, and then those
// of old's for whom gone holds.
func (r Result) compare(old Result, places func(Result) int, keep, gone func(own, others Outcome) bool) iter.Seq[Difference] {
	return func(yield func(Difference) bool) {
		for d := range r.beside(old, places, keep) {
			if !yield(d) {
				return
			}
		}
		for d := range old.beside(r, places, gone) {
			d.Old, d.New = d.New, d.Old
			if !yield(d) {
				return
			}
		}
	}
}

// Differences yields the entrants whose rank, score, band or prize is not what it was in
// old: in r's order, and then those who are no longer ranked, in old's.
func (r Result) Differences(old Result) iter.Seq[Difference] {
	changed := func(now, was Outcome) bool {
		return was.Rank != now.Rank || was.Score != now.Score || was.ThenBy != now.ThenBy || *was.Award != *now.Award
	}
	return r.compare(old, func(one Result) int { return one.Ranking.all.Len() }, changed, func(_, now Outcome) bool { return now.Rank == 0 })
}

// Payees yields r's winners, best first, and then those who won only in old.
func (r Result) Payees(old Result) iter.Seq[Difference] {
	wins := func(now, _ Outcome) bool { return now.Award.Prize != 0 }
	return r.compare(old, Result.lastWinner, wins, func(was, now Outcome) bool { return was.Award.Prize != 0 && now.Award.Prize == 0 })
}

// lastWinner returns the position of the last entry whose prize is above 0.
func (r Result) lastWinner() (position int) {
	for t, award := range r.Ranking.awarded(r.Prizes) {
		if award.Prize != 0 {
			position = t.To
		}
	}
	return position
}
