package mirror

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// Waits are the most that a read of the copy waits for a stalled database, and for a
// publication in progress.
type Waits struct{ Database, Publication time.Duration }

// The usual Waits.
const (
	DatabaseWait    = 250 * time.Millisecond
	PublicationWait = 600 * time.Millisecond
)

// Database is what a reader needs of its database.
type Database struct {
	Rankings ranking.Reader
	Cursors  store.Cursors
	Log      store.Log
}

// Reader answers from the copy, and without it serves what the database holds.
type Reader struct {
	copy  Store
	db    Database
	waits Waits
	now   func() time.Time
	log   *slog.Logger
	// observe is told whether each read was answered from the copy.
	observe  func(hit bool)
	latest   atomic.Pointer[edition]
	required atomic.Pointer[requirement]
	// loading lets one request fetch and decode a new manifest for all.
	loading sync.Mutex
	pages   *pageCache
}

// NewReader returns a Reader, which needs Run to be running.
func NewReader(copy Store, db Database, waits Waits, now func() time.Time, log *slog.Logger, observe func(hit bool)) *Reader {
	r := &Reader{copy: copy, db: db, waits: waits, now: now, log: log, observe: observe, pages: newPageCache(cacheBytes)}
	r.latest.Store(&edition{manifest: &manifest{}})
	r.required.Store(&requirement{})
	return r
}

// consistently runs read until it has seen the latest published state, whole. It starts
// with the edition that it has, since each fetch of rows also returns the latest serial.
func (r *Reader) consistently(ctx context.Context, read func(*view) error) error {
	for start := time.Now(); ; {
		required := r.requirement(ctx)
		v := &view{edition: r.latest.Load(), reader: r, install: required.install, now: event.InstantOf(r.now()), indexes: map[rowName]int{}}
		err := v.meets(required)
		if err == nil {
			err = read(v)
		}
		if !v.confirmed || errors.Is(err, ErrMoved) {
			latest, unusable := r.current(ctx)
			if unusable != nil {
				err = unusable
			} else if latest.serial != v.serial {
				continue
			}
		}
		if errors.Is(err, ErrMoved) && time.Since(start) < r.waits.Publication && supervise.Sleep(ctx, 10*time.Millisecond) {
			continue
		}
		if err != nil && fault.From(err) == nil {
			err = query.ErrNoCopy
		}
		r.observe(!errors.Is(err, query.ErrNoCopy))
		return err
	}
}

// CheckCopy fails while there is no copy to answer from, whatever the reason.
func (r *Reader) CheckCopy(ctx context.Context) error {
	if _, err := r.current(ctx); err != nil {
		return fault.New(fault.Unavailable, query.ErrNoCopy.Code, "Redis has no current copy of the boards; see a full instance's health")
	}
	return nil
}

// Ready fails when neither Redis nor the database has anything to serve.
func (r *Reader) Ready(ctx context.Context) error {
	if _, err := r.current(ctx); err == nil {
		return nil
	}
	_, err := loadFallback(ctx, r.db.Cursors)
	return err
}

// Edition identifies what lists would say now.
func (r *Reader) Edition() (query.Edition, error) {
	now := query.Edition{Second: r.now().Unix(), Position: r.required.Load().withdrawn}
	if e, err := r.current(context.Background()); err == nil {
		now.Epoch, now.Position = e.serial, e.Mark.Position
	}
	return now, nil
}

// Position is the log position of the latest copy seen.
func (r *Reader) Position() event.Position { return r.latest.Load().Mark.Position }

// Await returns once a position has been published. It waits only briefly, and its error
// also matches query.ErrNoCopy, since a full instance could answer.
func (r *Reader) Await(ctx context.Context, position event.Position) error {
	for start := time.Now(); ; {
		e, err := r.current(ctx)
		if err == nil && e.Mark.Position >= position {
			return nil
		}
		if errors.Is(err, query.ErrNoCopy) || time.Since(start) > r.waits.Publication || !supervise.Sleep(ctx, 20*time.Millisecond) {
			return fmt.Errorf("%w: %w", projection.Behind(position), query.ErrNoCopy)
		}
	}
}

// Lag is always nothing: a reader does not follow the log, and each of its
// replies says when the boards were refreshed.
func (r *Reader) Lag() (lag time.Duration, stale bool) { return 0, false }
