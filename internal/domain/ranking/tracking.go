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
	Members member.Column[bool]
	// Scores holds, under dense ties, the scores that were gained or left.
	Scores map[event.Amount]bool
}

type tracker struct {
	name string
	*Changed
}

// StartTracking notes changes from now on, under a name that is not in use.
func (w *Writer) StartTracking(name string) {
	changed := new(Changed)
	if w.all.Ties == board.Dense {
		changed.Scores = map[event.Amount]bool{}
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

func (w *Writer) track(m member.Number, before, after score.Figures) {
	for _, t := range w.trackers {
		t.Members.Set(m, true)
		if t.Scores != nil {
			t.Scores[before.Score], t.Scores[after.Score] = true, true
		}
	}
}
