package ranking

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
)

// hiddenPlaces caches HiddenPlaces for the whole board.
type hiddenPlaces struct {
	moderated event.Position
	places    []int
}

// HiddenPlaces returns, ascending, the places in t of members who were hidden
// after r was stored. moderated is when anyone was last hidden or shown.
func (r *LeaderboardRanking) HiddenPlaces(t *index.Table, hidden iter.Seq[member.Number], moderated event.Position) (places []int) {
	if r.entrants != nil {
		return nil
	}
	if known := r.derived.hidden.Load(); t == r.all && known != nil && known.moderated == moderated {
		return known.places
	}
	for m := range hidden {
		if _, item, found := r.find(t, m, r.Figures(m)); found {
			places = append(places, item.Place)
		}
	}
	slices.Sort(places)
	if t == r.all {
		r.derived.hidden.Store(&hiddenPlaces{moderated, places})
	}
	return places
}
