package projection

import (
	"context"
	"maps"
	"slices"

	"leaderboard/internal/app/memberindex"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/score"
)

// entriesPerLookup is about how much of the log can be scanned in the time that it takes to
// find one member's entries through the index.
const entriesPerLookup = 20_000

// refills is what some rankings lack after retractions or late events: see score.Refiller.
type refills struct {
	all []*ranking.Refill
	// byMember lists those that need each member's scores, which lie within a range.
	byMember map[event.MemberID][]*ranking.Refill
	within   store.Range
}

// refillsOf takes writers that have had the scores up to a snapshot's position.
func refillsOf(s *Snapshot, writers []*ranking.Writer) (r refills) {
	var lacking []*ranking.Writer
	for _, w := range writers {
		refill := w.Lacking()
		if refill == nil {
			continue
		}
		if r.all == nil {
			r.byMember = map[event.MemberID][]*ranking.Refill{}
		}
		r.all, lacking = append(r.all, refill), append(lacking, w)
		for m := range refill.Members() {
			if id := s.ID(m); !slices.Contains(r.byMember[id], refill) {
				r.byMember[id] = append(r.byMember[id], refill)
			}
		}
	}
	r.within = rangeOf(s, lacking)
	return r
}

// scan gathers the scores in one pass over a log.
func (r *refills) scan(ctx context.Context, log Scanner, s *Snapshot) error {
	return ScanScores(ctx, log, r.within, func(scoring []Scoring) error {
		for _, e := range scoring {
			for _, refill := range r.byMember[e.User] {
				refill.Add(e.Metric, score.EventOf(e.Event, s.Find(e.User), e.Count))
			}
		}
		return nil
	})
}

// gather is scan of the whole log for many members, and of their own entries for a few.
func (p *Projector) gather(ctx context.Context, s *Snapshot, r *refills) error {
	if r.all == nil {
		return nil
	}
	log := p.db.Tables().Log
	if len(r.byMember)*entriesPerLookup > int(r.within.Last-r.within.First) {
		return r.scan(ctx, log, s)
	}
	r.within.Last = s.Position() // a members' log leaves out a chunk that ends after the range
	index := memberindex.Index{Log: log, Stored: p.db}
	return r.scan(ctx, index.LogOf(slices.Collect(maps.Keys(r.byMember))), s)
}

func (r *refills) finish() {
	for _, refill := range r.all {
		refill.Finish()
	}
}

// refillUnranked completes writers that are being built as of a snapshot.
func refillUnranked(ctx context.Context, log Scanner, s *Snapshot, writers []*ranking.Writer) error {
	r := refillsOf(s, writers)
	if r.all == nil {
		return nil
	}
	err := r.scan(ctx, log, s)
	if err == nil {
		r.finish()
	}
	return err
}

// setAside needs stateMu. It makes the writers that lack scores cease to be live, so that
// no read sees their wrong figures. A read that needs one waits as it would for a new board.
func (s *state) setAside() (r refills) {
	if s.mayLack {
		r, s.mayLack = refillsOf(&s.Snapshot, slices.Collect(s.writers)), false
	}
	s.neededRefill = r.all != nil
	if s.neededRefill {
		lacks := func(w *ranking.Writer) bool {
			return slices.ContainsFunc(r.all, func(refill *ranking.Refill) bool { return refill.Writer() == w })
		}
		s.dropLive(lacks)
		s.dropDayStarts(func(d *dayStart) bool { return lacks(d.Writer) })
		s.refilling = true
	}
	return r
}

// refillLive brings back the rankings that were set aside; no update starts until then. If the
// log cannot be read they stay dropped, and are built afresh when next needed.
func (p *Projector) refillLive(ctx context.Context, s *state, r *refills) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), turnLimit)
	defer cancel()
	err := supervise.Call(func() error { return p.gather(ctx, &s.Snapshot, r) })
	if err != nil {
		p.log.WarnContext(ctx, "cannot read members' scores; building their boards again", "error", err)
	}
	s.stateMu.Lock()
	defer s.stateMu.Unlock()
	s.refilling = false
	s.refilled.Broadcast()
	if err != nil {
		return nil // the state is right without them
	}
	return s.change(func() error {
		r.finish()
		for _, refill := range r.all {
			s.keep(refill.Writer())
		}
		return nil
	})
}
