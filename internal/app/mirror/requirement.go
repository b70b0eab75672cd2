package mirror

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// requirement is what a reader's database asks of a copy. While the database is
// away, the last one stands.
type requirement struct {
	install Install
	// withdrawn is the earliest position that may be served.
	withdrawn event.Position
	// refs is nil until the database has a key.
	refs *member.Refs
}

// Run keeps checking the copy against the database until ctx ends.
func (r *Reader) Run(ctx context.Context) {
	sharing := sharingWarning{copy: r.copy, log: r.log}
	var checked time.Time
	for supervise.Sleep(ctx, watchEvery) {
		r.loadRequirement(ctx)
		_, _ = r.current(ctx) // keeps Position up to date while nothing is read
		r.checkMark(ctx, r.latest.Load())
		if time.Since(checked) >= checkEvery {
			checked = time.Now()
			sharing.check(ctx, r.db.Cursors)
		}
	}
}

func (r *Reader) loadRequirement(ctx context.Context) {
	install, installErr := InstallOf(ctx, r.db.Cursors)
	withdrawn, err := store.Withdrawn(ctx, r.db.Cursors)
	if installErr != nil || err != nil {
		return
	}
	last := r.required.Load()
	next := &requirement{install, withdrawn, last.refs}
	if next.refs == nil || install != last.install {
		next.refs = r.loadRefs(ctx)
	}
	r.required.Store(next)
}

func (r *Reader) loadRefs(ctx context.Context) *member.Refs {
	key, readErr := r.db.Cursors.Get(ctx, store.RefKeyCursor)
	refs, err := projection.RefsFor(key)
	if readErr != nil || err != nil || key == "" {
		return nil
	}
	return &refs
}

// Refs returns the install's key, with or without a copy.
func (r *Reader) Refs(ctx context.Context) (member.Refs, error) {
	refs := r.requirement(ctx).refs
	if refs == nil {
		return member.Refs{}, projection.ErrNotReady
	}
	return *refs, nil
}

// requirement asks the database itself until that has published, so that the
// first copy is served at once.
func (r *Reader) requirement(ctx context.Context) *requirement {
	if r.required.Load().install == "" {
		ctx, cancel := context.WithTimeout(ctx, r.waits.Database)
		defer cancel()
		r.loadRequirement(ctx)
	}
	return r.required.Load()
}

// checkMark notes whether the database's log lacks the entry that a copy ends at.
// On a replica that passes once it has caught up.
func (r *Reader) checkMark(ctx context.Context, e *edition) {
	_, err := r.db.Log.After(ctx, e.Mark, 0)
	if !errors.Is(err, store.ErrUnreachable) {
		e.outsideLog.Store(err != nil)
	}
}
