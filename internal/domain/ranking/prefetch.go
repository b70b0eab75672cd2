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

// prefetchFor is Prefetch for a member.Batch of scores, and for the keys of the entries that they move.
func (w *Writer) prefetchFor(scores []score.Event) {
	w.prefetched = w.prefetched[:0]
	for i := range scores {
		if w.span.Contains(scores[i].At) {
			w.prefetched = append(w.prefetched, scores[i].Member)
		}
	}
	if len(w.prefetched) < 2 {
		return
	}
	w.Prefetch(w.prefetched, scores[0].At)
	if w.all != nil && !w.IsTeam { // a team's scores move others than their members
		w.roster.Names.Prefetch(w.prefetched)
	}
}
