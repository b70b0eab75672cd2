package score

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Prefetcher is a Scorer that can get ready for a batch of events.
type Prefetcher interface {
	// Prefetch makes some members' events, of about one time, quick to add next.
	Prefetch(members []member.Number, at event.Instant)
}

func (s *sum) Prefetch(members []member.Number, _ event.Instant) {
	s.totals.Prefetch(members)
	s.counts.Prefetch(members)
}

func (d *days) Prefetch(members []member.Number, at event.Instant) {
	d.sums[min(d.age(at), len(d.sums)-1)].Prefetch(members, at)
}

func (t *team) Prefetch(members []member.Number, _ event.Instant) { t.added.Prefetch(members) }

func (p *pick) Prefetch(members []member.Number, _ event.Instant) { p.kept.Prefetch(members) }
