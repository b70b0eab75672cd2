package projection

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/market"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// pageChunks is how many chunks are read from the log at a time.
const pageChunks = 256

func emptyState() *state { return newState(new(community.Writer), store.Mark{}) }

// Replay reads the log from its start, apart from the state that is served.
type Replay struct {
	projector *Projector
	state     *state
	// appearanceChanged holds where each member's likes or profile last may have changed.
	appearanceChanged member.Column[event.Position]
}

// Replay returns a Replay at the start of the log.
func (p *Projector) Replay() *Replay { return &Replay{projector: p, state: emptyState()} }

// To moves on to a position where a commit ended. The Snapshot has no rankings or
// tables, and can be read while r moves further.
func (r *Replay) To(ctx context.Context, position event.Position) (*Snapshot, error) {
	err := r.state.replay(ctx, r.projector.db.Tables().Log, position, func(journal *community.Journal, _ event.Position) {
		for _, m := range slices.Concat(journal.Liked, journal.Reprofiled) {
			r.appearanceChanged.Set(m, r.state.Position())
		}
	})
	return r.state.snapshot(), err
}

// AppearanceChangedAfter reports whether an entry that r has passed, after a position
// where a commit ended, may have changed a member's likes or profile.
func (r *Replay) AppearanceChangedAfter(m member.Number, position event.Position) bool {
	return r.appearanceChanged.Get(m) > position
}

// Offer has this instance's next rebuild go on from where r is, unless the offer is
// withdrawn first. r must not move again.
func (r *Replay) Offer() (withdraw func()) {
	r.projector.replayed.Store(r.state)
	return func() { r.projector.replayed.CompareAndSwap(r.state, nil) }
}

// replay applies the log to the community up to a position, or to its end, reading
// ahead of itself. After each step it calls applied with the position before it.
func (s *state) replay(ctx context.Context, log store.Log, until event.Position, applied func(*community.Journal, event.Position)) error {
	group, ctx := supervise.WithContext(ctx)
	chunks, mark := make(chan store.Chunk, pageChunks), s.Mark
	group.Go(func() error {
		defer close(chunks)
		for more := true; more && mark.Position < until; {
			page, err := log.After(ctx, mark, int(min(pageChunks, until-mark.Position)))
			if err != nil {
				return err
			}
			for i := 0; i < len(page) && page[i].End.Position <= until; i++ {
				select {
				case chunks <- page[i]:
					mark = page[i].End
				case <-ctx.Done():
					return ctx.Err()
				}
			}
			more = len(page) == pageChunks && mark == page[pageChunks-1].End
		}
		return nil
	})
	group.Go(func() error { return s.replayChunks(chunks, applied) })
	return group.Wait()
}

// replayChunks takes a step for each chunk, but joins consecutive chunks of market events
// up to the size of a batch. A step with a late trade goes through all the later trades
// of its position, so replaying a batch then costs no more than writing it did.
func (s *state) replayChunks(chunks <-chan store.Chunk, applied func(*community.Journal, event.Position)) (err error) {
	var events []event.Event // unpacked, and not yet applied
	var end store.Mark
	step := func(count int) error {
		if count == 0 {
			return nil
		}
		before := s.Position()
		journal, err := s.applyToCommunity(events[:count], end)
		if err == nil {
			applied(journal, before)
		}
		events = append(events[:0], events[count:]...)
		return err
	}
	for chunk := range chunks {
		waiting := len(events)
		events, err = event.Unpack(events, chunk.Data)
		if err != nil {
			return err
		}
		joins := market.ConcernsAny(events[waiting:])
		if !joins {
			err = step(waiting)
		}
		end = chunk.End
		if err == nil && (!joins || len(events) >= event.MaxBatch) {
			err = step(len(events))
		}
		if err != nil {
			return err
		}
	}
	return step(len(events))
}

// load brings a state that is not yet served to about the end of the log. Scores
// are only added up as they pass, and each ranking is sorted once at the end.
func (p *Projector) load(ctx context.Context, s *state) (err error) {
	now, tables := event.InstantOf(p.now()), p.db.Tables()
	s.dropLive(func(w *ranking.Writer) bool { return w.Period.End <= now })
	s.dropDayStarts(func(d *dayStart) bool { return d.day.End <= now })
	err = s.replay(ctx, tables.Log, math.MaxInt64, func(journal *community.Journal, before event.Position) {
		for _, plan := range s.Plans() {
			if plan.Version > before {
				// A new board that has missed no score needs no second pass.
				period := plan.PeriodAt(now)
				if scores := s.ScoresOf(plan, period); period.Current(now) && (scores.Scores == 0 || scores.First > before) {
					for _, b := range append(s.lackingDayStart(Target{plan, period}, now), build{until: period.End}) {
						s.keep(plan.NewWriterUntil(period, b.until, s.Roster()))
					}
				}
			}
		}
		for w := range s.writers {
			w.AddAll(&journal.Change)
		}
	})
	if err == nil {
		err = refillUnranked(ctx, tables.Log, &s.Snapshot, slices.Collect(s.writers))
	}
	if err != nil {
		return err
	}
	var sorting supervise.Group
	for w := range s.writers {
		sorting.Run(w.Rank)
	}
	if err := sorting.Wait(); err != nil {
		return err
	}
	s.Tables, err = loadTables(ctx, tables, s.knownBaseline)
	if err != nil {
		return err
	}
	return p.buildLacking(ctx, s, now)
}

// buildLacking gives a state that is not yet served the open periods and day starts
// that it lacks, in one pass over the log for all that count the same feeds.
func (p *Projector) buildLacking(ctx context.Context, s *state, now event.Instant) error {
	var lacking []build
	for _, plan := range s.Plans() {
		of := Target{plan, plan.PeriodAt(now)}
		lacking = append(lacking, s.lackingDayStart(of, now)...)
		if of.Period.Current(now) && s.Open(plan, now) == nil {
			lacking = append(lacking, build{of, of.Period.End})
		}
	}
	building, ctx := supervise.WithContext(ctx)
	building.SetLimit(runtime.GOMAXPROCS(0))
	for _, builds := range ByFeeds(lacking, func(b build) *ranking.Plan { return b.Plan }) {
		building.Go(func() error { return p.buildAndKeep(ctx, s, func() []build { return builds }) })
	}
	return building.Wait()
}

// rebuildIfAsked replays the log beside the state being served, and swaps the
// result in once it has caught up.
func (p *Projector) rebuildIfAsked(ctx context.Context, old *state) error {
	old.stateMu.RLock()
	asked := old.RebuildAsked()
	old.stateMu.RUnlock()
	if asked <= old.replayedFor {
		return nil
	}
	fresh := cmp.Or(p.replayed.Swap(nil), emptyState())
	fresh.replayedFor = asked
	if err := p.load(ctx, fresh); err != nil {
		return err
	}
	// Writes then wait only for what is logged during this catching up.
	if err := p.catchUp(ctx, fresh, p.db.Tables()); err != nil {
		return err
	}
	return p.inWriteTurn(ctx, func(*state) error {
		err := p.catchUp(ctx, fresh, p.db.Tables())
		if err == nil {
			p.state.Store(fresh)
			p.checkpointed.Store(0)
			p.log.InfoContext(ctx, "rebuilt from the event log", "position", fresh.Position())
		}
		return err
	})
}

// AwaitRebuild returns once this instance serves a state replayed for the request
// logged at a position.
func (p *Projector) AwaitRebuild(ctx context.Context, asked event.Position) error {
	for supervise.Sleep(ctx, 10*time.Millisecond) {
		if s, err := p.served(); err == nil && s.replayedFor >= asked {
			return nil
		}
	}
	return ctx.Err()
}
