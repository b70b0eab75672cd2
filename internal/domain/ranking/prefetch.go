package ranking

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/score"
)

// Prefetch makes some members' scores, of about one time, quick to add next.
func (w *Writer) Prefetch(members []member.Number, at event.Instant) {
	if scorer, can := w.firstColumn().(score.Prefetcher); can && w.pairs == nil && w.entrants == nil {
		scorer.Prefetch(members, at)
	}
}
