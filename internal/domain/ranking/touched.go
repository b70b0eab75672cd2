package ranking

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Touched is what may have changed in a ranking, for whoever keeps a copy of it.
type Touched struct {
	Members member.Column[bool]
	// Scores holds, under dense ties, the scores that were gained or left.
	Scores map[event.Amount]bool
}

// TakeTouched returns what has changed since the last call. It returns nil when
// that could be anything: on the first call, and after the ranking is sorted anew.
func (r *LeaderboardRanking) TakeTouched() *Touched {
	taken := r.touched
	if r.touched = new(Touched); r.ordering.Ties == board.Dense {
		r.touched.Scores = map[event.Amount]bool{}
	}
	return taken
}

func (t *Touched) note(m member.Number, before, after Figures) {
	if t == nil {
		return
	}
	if t.Members.Set(m, true); t.Scores != nil {
		t.Scores[before.Score], t.Scores[after.Score] = true, true
	}
}
