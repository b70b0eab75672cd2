package projection

import (
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// Snapshot is the community, its live rankings and the small tables, at one
// position of the log.
type Snapshot struct {
	*community.State
	Tables *TableCache
	Mark   store.Mark
	// Epoch changes when the state is dropped and read again, after which a
	// position may mean something else.
	Epoch int64

	live      map[board.Slug][]*ranking.Writer
	dayStarts map[board.Slug][]*dayStart
}

// Open returns the live ranking of a board's period that is open at a time, or nil.
func (s *Snapshot) Open(plan *ranking.Plan, now event.Instant) *ranking.LeaderboardRanking {
	for _, w := range s.live[plan.Slug] {
		if w.Period.Current(now) {
			return w.LeaderboardRanking
		}
	}
	return nil
}

// Live returns a period's ranking if it is being kept up to date, or nil.
func (s *Snapshot) Live(of Target) *ranking.LeaderboardRanking {
	if w := s.writer(of); w != nil {
		return w.LeaderboardRanking
	}
	return nil
}

func (s *Snapshot) writer(of Target) *ranking.Writer {
	for _, w := range s.live[of.Plan.Slug] {
		if w.Period == of.Period && w.Plan.Version == of.Plan.Version {
			return w
		}
	}
	for _, d := range s.dayStarts[of.Plan.Slug] {
		if d.Period == of.Period && d.Plan.Version == of.Plan.Version {
			return d.Writer
		}
	}
	return nil
}

// MemberByRef returns the member whom a caller names by ref. A masked id is not
// accepted in the clear, or callers could test which numbers are members'.
func (s *Snapshot) MemberByRef(ref string, caller event.MemberID) (member.Number, error) {
	id, sealed := s.Tables.Refs.Open(ref)
	if !sealed && (member.MaskID(ref) == ref || ref == string(caller)) {
		id = ref
	}
	m := s.Find(event.MemberID(id))
	if m == 0 || s.IsHidden(m) {
		return 0, fault.New(fault.NotFound, "member_not_found", "ref: names no member")
	}
	return m, nil
}

// Read calls read with the present state, or fails with ErrNotReady. Writes wait
// for it, so it must be short, and must keep nothing of the Snapshot that can
// change: only plans, Tables and values.
func (p *Projector) Read(read func(*Snapshot) error) error {
	s, err := p.served()
	if err != nil {
		return err
	}
	s.stateMu.RLock()
	defer s.stateMu.RUnlock()
	if s.broken.Load() {
		return ErrNotReady
	}
	return read(&s.Snapshot)
}

// Get is Read for a function that returns a value.
func Get[T any](p *Projector, get func(*Snapshot) (T, error)) (value T, err error) {
	err = p.Read(func(s *Snapshot) (err error) {
		value, err = get(s)
		return err
	})
	return value, err
}

// Plan returns a board's present plan, or the fault for a board that does not exist.
func (p *Projector) Plan(slug board.Slug) (*ranking.Plan, error) {
	return Get(p, func(s *Snapshot) (*ranking.Plan, error) { return s.Plan(slug) })
}

// Snapshot returns the present state to keep, or fails with ErrNotReady.
func (p *Projector) Snapshot() (snapshot *Snapshot, err error) {
	s, err := p.served()
	if err != nil {
		return nil, err
	}
	return s.lockedSnapshot()
}

func (s *state) lockedSnapshot() (snapshot *Snapshot, err error) {
	if !s.locked(func() { snapshot = s.snapshot() }) {
		return nil, ErrNotReady
	}
	return snapshot, nil
}

// Changes is what may differ between two snapshots, for whoever keeps a copy.
type Changes struct {
	Profiles, Likes, Groups member.Column[bool]
	// Rankings has no entry for a live ranking in which anything may differ. Its
	// keys are the later snapshot's rankings.
	Rankings map[*ranking.LeaderboardRanking]*ranking.Changed
}

// SnapshotWithChanges is Snapshot for the one caller that keeps a copy. changes
// covers the time since its last call, and is nil when anything may have changed.
func (p *Projector) SnapshotWithChanges() (snapshot *Snapshot, changes *Changes, err error) {
	s, err := p.served()
	if err != nil {
		return nil, nil, err
	}
	ran := s.locked(func() {
		snapshot, changes = s.snapshot(), s.changes
		s.changes = &Changes{Rankings: map[*ranking.LeaderboardRanking]*ranking.Changed{}}
		for w := range s.writers {
			changed := w.StopTracking("copy")
			if changes != nil {
				changes.Rankings[snapshot.Live(Target{w.Plan, w.Period})] = changed
			}
			w.StartTracking("copy")
		}
	})
	if !ran {
		return nil, nil, ErrNotReady
	}
	return snapshot, changes, nil
}

func (c *Changes) note(journal *community.Journal) {
	for _, m := range journal.Reprofiled {
		c.Profiles.Set(m, true)
	}
	for _, m := range journal.Regrouped {
		c.Groups.Set(m, true)
	}
	for _, m := range journal.Liked {
		c.Likes.Set(m, true)
	}
}
