package uptime

import (
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Total is the time in which some instance was taking events, as spans that are
// in order and do not overlap.
type Total []store.Span

// merge takes spans in order of their starts.
func merge(spans []store.Span) (total Total) {
	for _, span := range spans {
		if last := len(total) - 1; last >= 0 && span.From <= total[last].To {
			total[last].To = max(total[last].To, span.To)
		} else {
			total = append(total, span)
		}
	}
	return total
}

// Between returns how much of the time from one instant to another was uptime.
func (t Total) Between(from, to event.Instant) (sum time.Duration) {
	for i := len(t) - 1; i >= 0 && t[i].To > from; i-- {
		sum += time.Duration(max(0, min(t[i].To, to)-max(t[i].From, from)))
	}
	return sum
}
