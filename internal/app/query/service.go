package query

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// newBoardWait is how long a read of every board waits for one that is being
// built for the first time, before it leaves that one out.
const newBoardWait = 200 * time.Millisecond

// loadWait is how long a read waits for a period that is not in memory.
const loadWait = 30 * time.Second

// Service answers reads from the projection, and from stored periods.
type Service struct {
	projector *projection.Projector
	tables    store.Tables
	history   *History
	now       func() time.Time
}

// New returns a Service.
func New(projector *projection.Projector, tables store.Tables, history *History, now func() time.Time) *Service {
	return &Service{projector: projector, tables: tables, history: history, now: now}
}

// reading says which sheets a read needs.
type reading struct {
	// Target with no board means every enabled board that has the period.
	Target
	// trusted may read a disabled board.
	trusted bool
	// long takes the lock that does not keep other readers waiting.
	long bool
	// revision asks for one revision, when it is not 0.
	revision int
	// teams asks for a ranking that knows its direct teams.
	teams bool
	// regional says that the sheets will be read by regions of scope.
	regional bool
	scope    member.Scope
}

func (q RankQuery) reading(trusted bool) reading {
	return reading{Target: q.Target, trusted: trusted, regional: q.Regional, scope: q.Scope}
}

var (
	errIncomplete = errors.New("a sheet has to be loaded first")
	errUndivided  = errors.New("a sheet has to be divided into regions, which is a long reading")
)

// read calls use once, under the view's lock, with the sheets that r names.
// What is not in memory is loaded in between, outside the lock.
func (s *Service) read(ctx context.Context, r reading, use func(v *projection.View, sheets []sheet) error) error {
	var loaded map[*board.Board]*sheet
	for {
		v, err := s.projector.View()
		if err != nil {
			return err
		}
		now := event.InstantOf(s.now())
		var missing *board.Board
		attempt := func() error {
			boards, err := r.boards(v)
			if err != nil {
				return err
			}
			sheets := make([]sheet, 0, len(boards))
			for _, b := range boards {
				found, known := loaded[b]
				if open, live := r.open(v, b, now); live {
					sheets = append(sheets, open)
				} else if !known || found != nil && found.view != v {
					missing = b
					return errIncomplete
				} else if found != nil {
					sheets = append(sheets, *found)
				}
			}
			for i := 0; r.regional && !r.long && i < len(sheets); i++ {
				if !sheets[i].Divided(r.scope) {
					return errUndivided
				}
			}
			return use(v, sheets)
		}
		if !r.long {
			v.Read(func() { err = attempt() })
		}
		if r.long = r.long || errors.Is(err, errUndivided); r.long {
			v.Hold(func() { err = attempt() })
		}
		if missing == nil {
			return err
		}
		if loaded == nil {
			loaded = map[*board.Board]*sheet{}
		}
		if err := s.load(ctx, v, r, missing, now, loaded); err != nil {
			return err
		}
	}
}

func (s *Service) readOne(ctx context.Context, r reading, use func(*sheet) error) error {
	if r.Board == "" {
		return r.Board.Unknown()
	}
	return s.read(ctx, r, func(_ *projection.View, sheets []sheet) error { return use(&sheets[0]) })
}

func (r reading) boards(v *projection.View) (boards []*board.Board, err error) {
	if r.Board != "" {
		b, err := r.board(v)
		if err != nil {
			return nil, err
		}
		return []*board.Board{b}, nil
	}
	boards = make([]*board.Board, 0, len(v.Boards()))
	for _, b := range v.Boards() {
		if b.Enabled || r.trusted {
			boards = append(boards, b)
		}
	}
	return boards, nil
}

func (r reading) board(v *projection.View) (*board.Board, error) {
	b, err := v.Named(r.Board)
	if err == nil && !b.Enabled && !r.trusted {
		return nil, r.Board.Disabled()
	}
	return b, err
}

// open returns the sheet asked for, if it is the board's live, open period.
func (r reading) open(v *projection.View, b *board.Board, now event.Instant) (sheet, bool) {
	live := v.LiveAt(b, now)
	if live == nil || r.Period != "" && r.Period != live.Period.Key || r.revision != 0 {
		return sheet{}, false
	}
	stored := v.Shelf.Stored(b, live.Period.Key)
	return sheet{
		Past: projection.Past{LeaderboardRanking: live, Baseline: stored.Baseline}, view: v, board: b,
		period: Period{Period: live.Period, Status: board.Open}, refreshedAt: v.Shelf.RefreshedAt,
	}, stored.Status != board.Finalized
}

// load makes the open period live, or notes an ended one in loaded. There, nil
// leaves a board out of a read of every board.
func (s *Service) load(ctx context.Context, v *projection.View, r reading, b *board.Board, now event.Instant, loaded map[*board.Board]*sheet) error {
	ctx, cancel := context.WithTimeout(ctx, loadWait)
	defer cancel()
	found, err := s.history.sheet(ctx, v, b, r, now)
	switch {
	case errors.Is(err, errOpen):
		wait := ctx
		if r.Board == "" && !r.long && b.Version == b.Created && !b.Slug.IsBuiltIn() && now-b.Since < event.Instant(time.Minute) {
			wait, cancel = context.WithTimeout(ctx, newBoardWait)
			defer cancel()
		}
		err = v.EnsureLive(wait, projection.Want{Board: b, Period: b.PeriodAt(now)})
		if wait.Err() != nil && ctx.Err() == nil {
			loaded[b] = nil
			return nil
		}
		return err
	case r.Board == "" && board.IsInvalidPeriod(err) && r.fitsSome(v, now):
		loaded[b] = nil
		return nil
	case err == nil:
		loaded[b] = found
	}
	return err
}

// fitsSome reports whether any board has the period that r names.
func (r reading) fitsSome(v *projection.View, now event.Instant) bool {
	for _, b := range v.CurrentBoards() {
		if _, err := b.Resolve(r.Period, now); err == nil {
			return true
		}
	}
	return false
}

// Edition identifies a state of the boards: while it stays the same, so do lists.
type Edition struct {
	// Epoch changes when positions may have come to mean something else.
	Epoch    int64
	Position event.Position
	// Second is the time, since periods end without any event.
	Second int64
}

// Edition returns the present edition, or the fault for not being ready.
func (s *Service) Edition() (Edition, error) {
	v, err := s.projector.View()
	if err != nil {
		return Edition{}, err
	}
	return Edition{v.Epoch, s.projector.Position(), s.now().Unix()}, nil
}
