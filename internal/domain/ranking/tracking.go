package ranking

import (
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
)

// Changed is what may have changed in a ranking, for whoever keeps a copy of it.
type Changed struct {
	// Members holds lines, which are members' numbers on a board of members with one ranking.
	Members member.Column[bool]
	// Marks holds those that an entrant gained or left. It is kept under dense ties, and
	// under shared ties for a period that is cut short, as at the start of a day.
	Marks map[Mark]bool
}

// Mark is what those who tie have in common.
type Mark struct {
	Key    string
	Score  event.Amount
	ThenBy score.Columns
}

// Marks yields each of r's distinct marks.
func (r *LeaderboardRanking) Marks(yield func(Mark) bool) {
	for one := range r.Rankings {
		for place := 0; place < one.all.Len(); _, place = one.all.TieAt(place) {
			f := one.Figures(one.all.MemberAt(place))
			if !yield(Mark{one.Key, f.Score, f.ThenBy}) {
				return
			}
		}
	}
}

// CountWith counts the entrants who have a mark, in a ranking under shared or dense ties.
func (r *LeaderboardRanking) CountWith(mark Mark) int {
	one := r.Under(mark.Key)
	place := one.PlaceAfter(one.all, "", score.Figures{Score: mark.Score, ThenBy: mark.ThenBy})
	if place >= one.all.NoWorse(mark.Score) || one.Figures(one.all.MemberAt(place)).ThenBy != mark.ThenBy {
		return 0
	}
	from, to := one.all.TieAt(place)
	return to - from
}

type tracker struct {
	name string
	*Changed
}

// StartTracking notes changes from now on, under a name that is not in use.
func (w *Writer) StartTracking(name string) {
	changed := new(Changed)
	if w.all.Ties == board.Dense || w.all.Ties == board.Shared && w.Period.End < w.Plan.PeriodAt(w.Period.Opens).End {
		changed.Marks = map[Mark]bool{}
	}
	w.trackers = append(w.trackers, tracker{name, changed})
}

// StopTracking returns what has changed since StartTracking. It returns nil when
// that could be anything: if it was not called, or the ranking was sorted anew.
func (w *Writer) StopTracking(name string) *Changed {
	i := slices.IndexFunc(w.trackers, func(t tracker) bool { return t.name == name })
	if i < 0 {
		return nil
	}
	changed := w.trackers[i].Changed
	w.trackers = slices.Delete(w.trackers, i, i+1)
	return changed
}

// track notes that a line has, or is about to lose, some figures under its present key.
func (w *Writer) track(l line, f score.Figures) {
	w.touch(l)
	for _, t := range w.trackers {
		t.Members.Set(l, true)
		if t.Marks != nil && f.Qualified {
			key, _ := w.Line(l)
			t.Marks[Mark{key, f.Score, f.ThenBy}] = true
		}
	}
}
