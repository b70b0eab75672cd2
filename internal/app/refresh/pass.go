package refresh

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/app/uptime"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// pass is one run of work under the lease.
type pass struct {
	*Service
	Outcome
	// state is what the pass works from. It moves on only by takeSnapshot.
	state *projection.Snapshot
	fence store.Fence
	// at is the wall clock's time. RefreshedAt is the steady clock's, and passed the
	// earlier of the two: a period has ended only when both say so.
	at, passed event.Instant
	uptime     uptime.Total
	// complete is the time up to which every source has been read.
	complete event.Instant
	// pulled holds the periods whose figures this pass has fetched.
	pulled map[projection.Target]bool
	// computed counts the ended periods that a refresh worked out from the log.
	computed int
}

// errOvertaken says that a board, or the whole projection, was replaced during a pass.
var errOvertaken = fault.New(fault.Unavailable, "refresh_overtaken", "the boards changed while they were being stored; try again")

// tryPass runs work under the lease, on a state that has all that the previous
// holder stored. It fails with store.ErrLeaseHeld.
func (s *Service) tryPass(ctx context.Context, work func(context.Context, *pass) error) error {
	return store.WithLease(ctx, s.Leases, lease, func(ctx context.Context, fence store.Fence) error {
		p := &pass{Service: s, fence: fence, complete: s.completeUntil(ctx), pulled: map[projection.Target]bool{}}
		if err := p.readClocks(ctx); err != nil {
			return err
		}
		if err := s.Projector.Sync(ctx); err != nil {
			return err
		}
		if err := s.Projector.SettleLeagues(ctx); err != nil {
			return err
		}
		if err := p.takeSnapshot(); err != nil {
			return err
		}
		return work(ctx, p)
	})
}

// runPass is tryPass, waiting for the lease if it is held.
func (s *Service) runPass(ctx context.Context, work func(context.Context, *pass) error) error {
	for overtaken := 0; ; {
		err := s.tryPass(ctx, work)
		if errors.Is(err, errOvertaken) || errors.Is(err, store.ErrLeaseLost) {
			overtaken++
		} else if !errors.Is(err, store.ErrLeaseHeld) {
			return err
		}
		if overtaken == 3 {
			return errOvertaken
		}
		if !supervise.Sleep(ctx, 25*time.Millisecond) {
			return ctx.Err()
		}
	}
}

// readClocks comes before the snapshot, which then has every event that was
// acknowledged within the uptime.
func (p *pass) readClocks(ctx context.Context) (err error) {
	p.RefreshedAt, p.at = p.Uptime.Clock.Now().UTC(), event.InstantOf(p.Now())
	p.passed = min(p.at, event.InstantOf(p.RefreshedAt))
	p.uptime, err = p.Uptime.Read(ctx)
	return err
}

func (p *pass) takeSnapshot() error {
	state, err := p.Projector.Snapshot()
	if err != nil {
		return err
	}
	if p.state != nil && state.Epoch != p.state.Epoch {
		return errOvertaken
	}
	p.state = state
	return nil
}

func (s *Service) completeUntil(ctx context.Context) event.Instant {
	complete := board.Forever
	for _, source := range s.Sources {
		until, err := source.CompleteUntil(ctx)
		if err != nil {
			s.Logger.WarnContext(ctx, "no period is finalized until a source catches up", "error", err)
		}
		if err != nil || until.IsZero() {
			return board.Always
		}
		complete = min(complete, event.InstantOf(until))
	}
	return complete
}

// transaction is a commit that holds the lease.
type transaction struct {
	store.Tables
	// now is the state at the end of the log.
	now     *projection.Snapshot
	entries []event.Event
}

// commit runs write under the lease's fence, and appends the entries that it adds.
func (p *pass) commit(ctx context.Context, write func(context.Context, *transaction) error) error {
	_, err := p.Projector.Commit(ctx, func(ctx context.Context, tables store.Tables, now *projection.Snapshot) ([]event.Event, error) {
		if now.Epoch != p.state.Epoch {
			return nil, errOvertaken
		}
		if err := p.fence(ctx, tables); err != nil {
			return nil, err
		}
		tx := &transaction{Tables: tables, now: now}
		err := write(ctx, tx)
		return tx.entries, err
	})
	return err
}

// commitAndNotify is commit, and has every instance read the tables again.
func (p *pass) commitAndNotify(ctx context.Context, write func(context.Context, *transaction) error) error {
	return p.commit(ctx, func(ctx context.Context, tx *transaction) error {
		tx.entries = append(tx.entries, projection.Notice(p.RefreshedAt))
		return write(ctx, tx)
	})
}

// unchanged fails if a board's rules, prizes, hold or grace are no longer those of a plan.
func (tx *transaction) unchanged(plan *ranking.Plan) error {
	if b := tx.now.Board(plan.Slug); b == nil || b.Version != plan.Version || b.PrizesVersion != plan.PrizesVersion || b.Hold != plan.Hold || b.Grace != plan.Grace {
		return errOvertaken
	}
	return nil
}

// attachProfiles completes a prepared ranking's top. That is done under the lock, so that
// no profile is stored after its member's erasure.
func (tx *transaction) attachProfiles(r *ranking.LeaderboardRanking) {
	tx.now.AttachProfiles(r.Stored.Top, r.Stored.Record.Board, r.Period.Key)
}

// save stores a prepared ranking and its events.
func (tx *transaction) save(ctx context.Context, r *ranking.LeaderboardRanking, events ...store.Published) error {
	tx.attachProfiles(r)
	if err := tx.Rankings.Save(ctx, r); err != nil || len(events) == 0 {
		return err
	}
	return tx.Outbox.Add(ctx, events)
}
