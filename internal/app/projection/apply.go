package projection

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// largeUpdate is the number of entries from which rankings are updated side by side,
// and beside the next commit.
const largeUpdate = 128

// errCannotApply marks a failure that leaves the state unusable.
var errCannotApply = errors.New("cannot apply the log")

// update is the next range of the log, with whatever it needs from the database.
type update struct {
	events []event.Event
	end    store.Mark
	// chunkStarts holds where in events each chunk after the first begins.
	chunkStarts []int
	// tables is nil unless the events changed them.
	tables *TableCache
}

func (s *state) newUpdate(ctx context.Context, tables store.Tables, events []event.Event, end store.Mark) (u update, err error) {
	u = update{events: events, end: end}
	for i := range events {
		if events[i].Kind == event.TablesChanged {
			u.tables, err = loadTables(ctx, tables, s.knownBaseline)
			break
		}
	}
	return u, err
}

// apply shows readers the whole of an update at once. It needs the write turn.
func (p *Projector) apply(ctx context.Context, s *state, u update) error {
	return p.startApplying(ctx, s, u)()
}

// applyCommitted is apply for this instance's own entries. It leaves a large update's
// rankings to another goroutine, since the next commit needs only the community. Reads
// wait for stateMu meanwhile, so they show every write that has been answered.
//
// An update that follows a refill is finished here. If it needs one too, the next would
// otherwise be ready to set the ranking aside again before any read had found it.
func (p *Projector) applyCommitted(ctx context.Context, s *state, u update) error {
	finish := p.startApplying(ctx, s, u)
	if len(u.events) < largeUpdate || s.neededRefill || s.broken.Load() {
		return finish()
	}
	go func() {
		if err := finish(); err != nil {
			p.log.ErrorContext(ctx, "cannot update the rankings", "error", err)
		}
	}()
	return nil
}

// startApplying takes stateMu and updates the community. finish, which needs no write
// turn, updates the rankings and releases stateMu.
func (p *Projector) startApplying(ctx context.Context, s *state, u update) (finish func() error) {
	var last rankingsUpdate
	s.lock()
	err := s.change(func() (err error) {
		last, err = s.applyUpToLastRankings(u)
		return err
	})
	return func() error {
		var lacking refills
		if err == nil {
			err = s.change(func() error {
				err := s.applyToRankings(last)
				if err == nil {
					lacking = s.setAside()
				}
				return err
			})
		}
		s.stateMu.Unlock()
		if lacking.all != nil {
			return p.refillLive(ctx, s, &lacking)
		}
		return err
	}
}

// rankingsUpdate is what some entries, which the community has had, leave for rankings to do.
type rankingsUpdate struct {
	journal   *community.Journal
	concerned []*ranking.Writer
	isLarge   bool
}

func (s *state) applyUpToLastRankings(u update) (rankingsUpdate, error) {
	if u.tables != nil {
		s.Tables = u.tables
	}
	// Another instance may have copied the boards between two chunks, so changes
	// that are tracked for a copy must not cancel out across them.
	from := 0
	for i := 0; s.changes != nil && i < len(u.chunkStarts); i++ {
		next, err := s.applyUpToRankings(u.events[from:u.chunkStarts[i]], s.Mark)
		if err == nil {
			err = s.applyToRankings(next)
		}
		if err != nil {
			return next, err
		}
		from = u.chunkStarts[i]
	}
	return s.applyUpToRankings(u.events[from:], u.end)
}

func (s *state) applyUpToRankings(events []event.Event, end store.Mark) (rankingsUpdate, error) {
	journal, err := s.applyToCommunity(events, end)
	if err != nil {
		return rankingsUpdate{}, err
	}
	if len(journal.Liked) > 0 {
		s.touchLiked(events)
	}
	if s.changes != nil {
		s.changes.note(journal)
	}
	for build := range s.builds {
		build.Extend(journal)
	}
	return rankingsUpdate{journal, s.concerned(events, journal), len(events) >= largeUpdate}, nil
}

func (s *state) applyToRankings(u rankingsUpdate) error {
	var updating supervise.Group
	for _, w := range u.concerned {
		if u.isLarge && len(u.concerned) > 1 {
			updating.Run(func() { w.Apply(&u.journal.Change) })
		} else {
			w.Apply(&u.journal.Change)
		}
	}
	if err := updating.Wait(); err != nil {
		return err
	}
	s.mayLack = s.mayLack || slices.ContainsFunc(u.concerned, func(w *ranking.Writer) bool { return w.Lacking() != nil })
	return nil
}

func (s *state) applyToCommunity(events []event.Event, end store.Mark) (*community.Journal, error) {
	journal, err := s.community.Apply(events)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errCannotApply, err)
	}
	if journal.BoardsChanged {
		s.dropLive(s.superseded)
		s.dropDayStarts(func(d *dayStart) bool { return s.superseded(d.Writer) })
	}
	if journal.BoardsChanged || journal.LeagueSettled {
		s.nextSettlement.Store(int64(s.NextSettlement()))
	}
	for i := 0; journal.Erased && i < len(events); i++ {
		if e := &events[i]; e.Kind == event.Erased {
			s.erasures = append(s.erasures, erasure{s.Find(e.User), e.On})
		}
	}
	s.Mark = end
	s.applied.Store(int64(end.Position))
	return journal, nil
}

func (p *Projector) applyChunks(ctx context.Context, s *state, tables store.Tables, chunks []store.Chunk) (err error) {
	if len(chunks) == 0 {
		return nil
	}
	var events []event.Event
	var starts []int
	for _, chunk := range chunks {
		starts = append(starts, len(events))
		events, err = event.Unpack(events, chunk.Data)
		if err != nil {
			return fmt.Errorf("%w: %w", errCannotApply, err)
		}
	}
	u, err := s.newUpdate(ctx, tables, events, chunks[len(chunks)-1].End)
	if err != nil {
		return err
	}
	u.chunkStarts = starts[1:]
	return p.apply(ctx, s, u)
}
