package member

import "leaderboard/internal/domain/event"

// Between returns the latest statement about a pair.
func (f *Friends) Between(a, b Number) (linked bool, at event.Instant) {
	t := f.ties.Get(f.byPair[[2]Number{min(a, b), max(a, b)}])
	return t.linked, t.at
}
