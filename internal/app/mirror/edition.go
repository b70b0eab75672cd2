package mirror

import (
	"context"
	"sync/atomic"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// edition is one publication as a reader holds it: the manifest, and its catalog decoded.
// The catalog is nil when there is no copy.
type edition struct {
	*manifest
	*catalog
	// outsideLog says that the reader's database lacks the entry that the copy ends at.
	outsideLog atomic.Bool
}

// current returns the latest edition. It asks Redis each time, and decodes only when the
// serial has changed. It fails with ErrMoved for a copy that the database does not allow.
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
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.waits.Database)
	defer cancel()
	r.checkMark(ctx, e)
	e.catalog, err = decodeCatalog(m.Catalog)
	return e, err
}

// isOutdated reports that the period has ended since it was published as open.
func (b *published) isOutdated(now event.Instant) bool {
	return b.Heading.Period.Status == board.Open && b.Heading.Period.End <= now
}

// checkPeriod refuses any period but the current one.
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
	var invalid error
	for _, b := range boards {
		_, err := checkPeriod(b, target.Period, now)
		if board.IsInvalidPeriod(err) {
			invalid = err // the name may suit another of the boards
			continue
		}
		if err != nil {
			return nil, err
		}
		p := e.manifest.Boards[b.Slug]
		if p.isOutdated(now) {
			return nil, ErrMoved
		}
		found = append(found, p)
	}
	if found == nil && invalid != nil {
		return nil, invalid
	}
	return found, err
}
