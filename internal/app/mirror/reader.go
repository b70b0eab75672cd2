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
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// settleWait is how long a read waits for a publication in progress.
const settleWait = 600 * time.Millisecond

// Database is what a reader needs of its database.
type Database struct {
	Rankings ranking.Reader
	Cursors  store.Cursors
	Log      store.Log
}

// Reader answers from the copy, and without it serves what the database holds.
type Reader struct {
	copy Store
	db   Database
	now  func() time.Time
	log  *slog.Logger
	// observe is told whether each read was answered from the copy.
	observe  func(hit bool)
	latest   atomic.Pointer[edition]
	required atomic.Pointer[requirement]
	// loading lets one request fetch and decode a new manifest for all.
	loading sync.Mutex
	pages   *pageCache
}

// edition is a manifest with its catalog decoded. That is nil when there is no copy.
type edition struct {
	*manifest
	*catalog
	outsideLog atomic.Bool
}

// NewReader returns a Reader, which needs Run to be running.
func NewReader(copy Store, db Database, now func() time.Time, log *slog.Logger, observe func(hit bool)) *Reader {
	r := &Reader{copy: copy, db: db, now: now, log: log, observe: observe, pages: newPageCache(cacheBytes)}
	r.latest.Store(&edition{manifest: &manifest{}})
	r.required.Store(&requirement{})
	return r
}

// current asks Redis each time, and decodes only when the serial has changed. It
// fails with ErrMoved for a copy that the database does not allow.
func (r *Reader) current(ctx context.Context) (*edition, error) {
	e, required := r.latest.Load(), r.requirement(ctx)
	serial, err := r.copy.Read(ctx, required.install, nil)
	if err == nil && serial != e.serial {
		e, err = r.load(ctx, required.install, serial)
	}
	if err != nil {
		return nil, query.ErrNoCopy
	}
	return e, e.meets(required)
}

func (r *Reader) load(ctx context.Context, install Install, serial int64) (*edition, error) {
	r.loading.Lock()
	defer r.loading.Unlock()
	e := r.latest.Load()
	if e.serial == serial {
		return e, nil
	}
	m, err := fetch(ctx, r.copy, install, e.manifest)
	if err == nil && m != e.manifest {
		e, err = r.newEdition(ctx, m)
		r.latest.Store(e)
	}
	return e, err
}

func (e *edition) meets(required *requirement) error {
	if e.catalog == nil {
		return query.ErrNoCopy
	}
	if e.Mark.Position < required.withdrawn || e.outsideLog.Load() {
		return ErrMoved
	}
	return nil
}

func (r *Reader) newEdition(ctx context.Context, m *manifest) (e *edition, err error) {
	e = &edition{manifest: m}
	if m.Catalog == nil {
		return e, nil
	}
	// Other requests will use the edition, so this one's leaving must not skip the check.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), askLimit)
	defer cancel()
	r.checkMark(ctx, e)
	e.catalog, err = decodeCatalog(m.Catalog)
	return e, err
}

// consistently runs read until it has seen the latest published state, whole. It tries
// the edition that it has, which any fetch confirms at no further cost.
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
		if errors.Is(err, ErrMoved) && time.Since(start) < settleWait && supervise.Sleep(ctx, 10*time.Millisecond) {
			continue
		}
		if err != nil && fault.From(err) == nil {
			err = query.ErrNoCopy
		}
		r.observe(!errors.Is(err, query.ErrNoCopy))
		return err
	}
}

// lapsed reports that the period has ended since it was published as open.
func (b *published) lapsed(now event.Instant) bool {
	return b.Heading.Period.Status == board.Open && b.Heading.Period.End <= now
}

// checkPeriod turns away any period but the current one.
func checkPeriod(b *board.Board, name string, now event.Instant) (board.Period, error) {
	period, err := b.Resolve(name, now)
	if err == nil && period != b.PeriodAt(now) {
		err = query.ErrNotOnReader
	}
	return period, err
}

// boards returns the published periods that a target names.
func (e *edition) boards(target query.Target, now event.Instant) (found []*published, err error) {
	boards, err := e.open(target)
	var unfit error
	for _, b := range boards {
		if _, err := checkPeriod(b, target.Period, now); board.IsInvalidPeriod(err) {
			unfit = err
			continue
		} else if err != nil {
			return nil, err
		}
		p := e.manifest.Boards[b.Slug]
		if p.lapsed(now) {
			return nil, ErrMoved
		}
		found = append(found, p)
	}
	if found == nil && unfit != nil {
		return nil, unfit
	}
	return found, err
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
		if errors.Is(err, query.ErrNoCopy) || time.Since(start) > settleWait || !supervise.Sleep(ctx, 20*time.Millisecond) {
			return fmt.Errorf("%w: %w", projection.Behind(position), query.ErrNoCopy)
		}
	}
}

// Lag is always nothing: a reader does not follow the log, and each of its
// replies says when the boards were refreshed.
func (r *Reader) Lag() (lag time.Duration, stale bool) { return 0, false }
