package projection

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// state is the mutable projection. Its Snapshot reads it in place.
type state struct {
	Snapshot
	stateMu   sync.RWMutex
	community *community.Writer
	// applied is the position, for those who hold no lock.
	applied atomic.Int64
	// nextSettlement is the community's NextSettlement, likewise.
	nextSettlement atomic.Int64
	// broken says that a change failed partway, so that nothing may be read any more.
	broken atomic.Bool

	// replayedFor is the latest request for a rebuild that this state satisfies.
	replayedFor event.Position
	// erasures lists those applied since a checkpoint was last considered.
	erasures []erasure
	// builds gather what happens while a ranking is being built.
	builds map[*community.Journal]bool
	// writersByFeed indexes what writers yields. It is nil once that changes, until it is next needed.
	writersByFeed map[string][]*ranking.Writer
	// mayLack says that a ranking lacked scores during this update, and refilling that some
	// are set aside. refilled wakes those who wait for them.
	mayLack, refilling bool
	refilled           sync.Cond
	// neededRefill says that the last update to be finished set a ranking aside.
	neededRefill bool
	pastLikes    *pastLikes
	// changes is nil until SnapshotWithChanges is first called.
	changes *Changes
	// expected is what ExpectStored was last told.
	expected atomic.Pointer[map[periodKey]StoredPeriod]
	// dayStartsAwaited is when a read first found one of today's missing, or nil.
	dayStartsAwaited atomic.Pointer[time.Time]
}

func newState(writer *community.Writer, mark store.Mark) *state {
	s := &state{community: writer, pastLikes: newPastLikes(), builds: map[*community.Journal]bool{}}
	s.Snapshot = Snapshot{State: &writer.State, Tables: &TableCache{}, Mark: mark, Epoch: rand.Int64(), live: map[board.Slug][]*ranking.Writer{}}
	s.dayStarts = map[board.Slug][]*dayStart{}
	s.refilled.L = &s.stateMu
	s.applied.Store(int64(mark.Position))
	s.nextSettlement.Store(int64(s.NextSettlement()))
	return s
}

// lock takes stateMu, at a time when no ranking is set aside.
func (s *state) lock() {
	s.stateMu.Lock()
	for s.refilling {
		s.refilled.Wait()
	}
}

// locked runs work under that lock, unless s is broken.
func (s *state) locked(work func()) (ran bool) {
	s.lock()
	defer s.stateMu.Unlock()
	if s.broken.Load() {
		return false
	}
	work()
	return true
}

// change needs stateMu. If work fails or panics, s is broken before anyone else can see it.
func (s *state) change(work func() error) error {
	if s.broken.Load() {
		return errCannotApply
	}
	if err := supervise.Call(work); err != nil {
		s.broken.Store(true)
		return fmt.Errorf("%w: %w", errCannotApply, err)
	}
	return nil
}

// snapshot needs stateMu.
func (s *state) snapshot() *Snapshot {
	snapshot := &Snapshot{s.community.Snapshot(), s.Tables, s.Mark, s.Epoch, make(map[board.Slug][]*ranking.Writer, len(s.live)), map[board.Slug][]*dayStart{}}
	for slug, live := range s.live {
		for _, w := range live {
			snapshot.live[slug] = append(snapshot.live[slug], &ranking.Writer{LeaderboardRanking: w.Snapshot(snapshot.Roster())})
		}
	}
	for slug, days := range s.dayStarts {
		for _, d := range days {
			frozen := &ranking.Writer{LeaderboardRanking: d.Snapshot(snapshot.Roster())}
			snapshot.dayStarts[slug] = append(snapshot.dayStarts[slug], &dayStart{frozen, d.whole, d.day})
		}
	}
	return snapshot
}

func (s *state) dropLive(drop func(*ranking.Writer) bool) {
	s.writersByFeed = nil
	for slug, live := range s.live {
		s.live[slug] = slices.DeleteFunc(live, drop)
		if len(s.live[slug]) == 0 {
			delete(s.live, slug)
		}
	}
}

func (s *state) superseded(w *ranking.Writer) bool {
	b := s.Board(w.Plan.Slug)
	return b == nil || b.Version != w.Plan.Version
}
