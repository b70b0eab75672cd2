// Package refresh stores rankings, closes and finalizes periods, and publishes
// what changed.
//
// What is due is worked out from the database and the log each time, never
// remembered, so a refresh that is missed, killed or run by another instance
// changes nothing about the outcome. Each period is stored in one transaction
// with its events.
package refresh

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"leaderboard/internal/app/project"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

const (
	lease = "refresh"
	// Retention is how long the outbox keeps an event that is not a final standing.
	Retention = 7 * 24 * time.Hour
	// retryAfter spaces the scheduled attempts that follow a failure.
	retryAfter = 5 * time.Second
)

// Source is somewhere that events are pulled from.
type Source interface {
	// CompleteUntil returns a time such that everything the source had been
	// given by then is in the log.
	CompleteUntil(ctx context.Context) (time.Time, error)
}

// Options holds what a Service may do without.
type Options struct {
	// Grace is how long after its end a period stays open to late events.
	Grace   time.Duration
	Sources []Source
	Figures FigureSource
	// Mirror, if set, brings the copy for reader instances up to date. The copy
	// is a cache, so its failure is not the refresh's.
	Mirror func(context.Context)
	// Relayed says that Kafka takes the outbox, so that pruning must wait for it.
	Relayed bool
	Observe func(took time.Duration, err error)
}

// Service runs refreshes.
type Service struct {
	projector *project.Projector
	db        store.Database
	now       func() time.Time
	log       *slog.Logger
	options   Options

	// failedAt belongs to Tick.
	failedAt time.Time
}

// New returns a Service.
func New(projector *project.Projector, db store.Database, now func() time.Time, log *slog.Logger, options Options) *Service {
	return &Service{projector: projector, db: db, now: now, log: log, options: options}
}

// Outcome says what a refresh did.
type Outcome struct {
	RefreshedAt time.Time `json:"refreshedAt"`
	// Stored counts the periods whose ranking was written.
	Stored    int `json:"periodsStored"`
	Finalized int `json:"periodsFinalized"`
}

// pass is one turn at the lease.
type pass struct {
	*Service
	Outcome
	view  *project.View
	fence store.Fence
	at    event.Instant
	// complete is the time up to which every source has been read.
	complete event.Instant
	// pulled holds the periods whose figures this pass has fetched.
	pulled map[project.Want]bool
}

// errOvertaken says that a board, or the whole view, was replaced mid-pass.
var errOvertaken = fault.New(fault.Unavailable, "refresh_overtaken", "the boards changed while they were being stored; try again")

// exclusively runs work under the lease, on a view that has all that the
// previous holder stored.
func (s *Service) exclusively(ctx context.Context, work func(context.Context, *pass) error) error {
	return store.WithLease(ctx, s.db, lease, func(ctx context.Context, fence store.Fence) (err error) {
		p := &pass{Service: s, fence: fence, pulled: map[project.Want]bool{}}
		p.complete = s.completeUntil(ctx)
		if err := s.projector.Sync(ctx); err != nil {
			return err
		}
		if p.view, err = s.projector.View(); err != nil {
			return err
		}
		p.RefreshedAt = s.now().UTC()
		p.at = event.InstantOf(p.RefreshedAt)
		return work(ctx, p)
	})
}

// inTurn is exclusively, waiting for the lease if it is held.
func (s *Service) inTurn(ctx context.Context, work func(context.Context, *pass) error) error {
	for overtaken := 0; ; {
		err := s.exclusively(ctx, work)
		if errors.Is(err, errOvertaken) || errors.Is(err, store.ErrLeaseLost) {
			if overtaken++; overtaken == 3 {
				return errOvertaken
			}
		} else if !errors.Is(err, store.ErrLeaseHeld) {
			return err
		}
		if !store.Sleep(ctx, 25*time.Millisecond) {
			return ctx.Err()
		}
	}
}

func (s *Service) completeUntil(ctx context.Context) event.Instant {
	complete := board.Forever
	for _, source := range s.options.Sources {
		until, err := source.CompleteUntil(ctx)
		if err != nil {
			s.log.WarnContext(ctx, "no period is finalized until a source catches up", "error", err)
		}
		if err != nil || until.IsZero() {
			return board.Always
		}
		complete = min(complete, event.InstantOf(until))
	}
	return complete
}

// Refresh returns once every period that has changed is stored and published.
func (s *Service) Refresh(ctx context.Context) (outcome Outcome, err error) {
	err = s.inTurn(ctx, func(ctx context.Context, p *pass) error {
		defer func() { outcome = p.Outcome }()
		return p.refresh(ctx)
	})
	return outcome, err
}

// Tick refreshes if a refresh is due and no other instance is at it. One
// goroutine calls it.
func (s *Service) Tick(ctx context.Context) {
	v, err := s.projector.View()
	if err != nil || time.Since(s.failedAt) < retryAfter || !due(v, s.now().Add(-s.deference(v))) {
		return
	}
	err = s.exclusively(ctx, func(ctx context.Context, p *pass) error {
		if !due(p.view, p.RefreshedAt) {
			return nil
		}
		return p.refresh(ctx)
	})
	if err != nil && !errors.Is(err, store.ErrLeaseHeld) && ctx.Err() == nil {
		s.failedAt = time.Now()
		s.log.ErrorContext(ctx, "the refresh failed and will be tried again", "error", err)
	}
}

// deference holds back an instance that cannot pull the boards' figures, so that
// it takes a turn only when no instance that can has.
func (s *Service) deference(v *project.View) time.Duration {
	if s.options.Figures == nil && slices.ContainsFunc(v.CurrentBoards(), func(b *board.Board) bool { return b.Source != "" }) {
		return 20 * time.Second
	}
	return 0
}

// due reports whether the interval has passed, or a period has ended, since the
// latest refresh.
func due(v *project.View, now time.Time) bool {
	shelf, boards := v.CurrentShelf(), v.CurrentBoards()
	last := shelf.RefreshedAt
	if last.IsZero() {
		last = boards[0].Since.Time()
	}
	for _, b := range boards {
		if end := b.PeriodAt(event.InstantOf(last)).End; end > event.InstantOf(last) && end <= event.InstantOf(now) {
			return true
		}
	}
	return now.Sub(last).Abs() >= shelf.Config.RefreshInterval()
}

func (p *pass) refresh(ctx context.Context) (err error) {
	defer func(start time.Time) { p.options.Observe(time.Since(start), err) }(time.Now())
	pullErr := p.pullFigures(ctx)
	if err := p.storeEnded(ctx); err != nil {
		return err
	}
	if err := p.storeOpen(ctx); err != nil {
		return err
	}
	if p.options.Mirror != nil {
		p.options.Mirror(ctx)
	}
	p.log.InfoContext(ctx, "refreshed", "stored", p.Stored, "finalized", p.Finalized)
	return pullErr
}

// commit writes under the lease's fence, and has every instance take note.
func (p *pass) commit(ctx context.Context, write func(context.Context, store.Tables) error) error {
	return p.append(ctx, func(ctx context.Context, tx store.Tables) ([]event.Event, error) {
		return []event.Event{project.Notice(p.RefreshedAt)}, write(ctx, tx)
	})
}

func (p *pass) commitQuietly(ctx context.Context, write func(context.Context, store.Tables) error) error {
	return p.append(ctx, func(ctx context.Context, tx store.Tables) ([]event.Event, error) { return nil, write(ctx, tx) })
}

func (p *pass) append(ctx context.Context, decide func(context.Context, store.Tables) ([]event.Event, error)) error {
	_, err := p.projector.Commit(ctx, func(ctx context.Context, tx store.Tables, v *project.View) ([]event.Event, error) {
		if v != p.view {
			return nil, errOvertaken
		}
		if err := p.fence(ctx, tx); err != nil {
			return nil, err
		}
		return decide(ctx, tx)
	})
	return err
}

// unchanged fails, inside a commit, if a board's rules or hold are no longer b's.
func (p *pass) unchanged(b *board.Board) error {
	if now := p.view.Board(b.Slug); now == nil || now.Version != b.Version || now.Hold != b.Hold {
		return errOvertaken
	}
	return nil
}

// prune keeps what Kafka has yet to take, also when only another instance is
// set up to relay it.
func (p *pass) prune(ctx context.Context, tx store.Tables) error {
	upTo, started, err := store.Relayed(ctx, tx.Cursors)
	if err != nil {
		return err
	}
	if !started && !p.options.Relayed {
		if upTo, err = tx.Outbox.Last(ctx); err != nil {
			return err
		}
	}
	return tx.Outbox.Prune(ctx, p.RefreshedAt.Add(-Retention), upTo)
}
