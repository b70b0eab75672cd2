package ranking

import (
	"slices"

	"leaderboard/internal/domain/event"
)

// omissions is the places of the hidden in a whole table, as of one position.
type omissions struct {
	moderated event.Position
	places    []int
}

// HiddenPlaces returns, ascending, the places in t of members who were hidden
// after r was frozen; a ranking that is kept up has none. moderated is when anyone
// was last hidden or shown.
func (r *LeaderboardRanking) HiddenPlaces(t *Table, moderated event.Position) (places []int) {
	if known := r.omissions.Load(); t == r.all && known != nil && known.moderated == moderated {
		return known.places
	}
	for m := range r.roster.Hidden.Members() {
		if e, ranked := r.Find(t, m); ranked {
			places = append(places, e.Place)
		}
	}
	if slices.Sort(places); t == r.all {
		r.omissions.Store(&omissions{moderated, places})
	}
	return places
}
