package mirror

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

// askLimit is the most that a stalled database adds to a read of the copy.
const askLimit = 250 * time.Millisecond

// requirement is what a reader's database asks of a copy. While the database is
// away, the last one stands.
type requirement struct {
	install Install
	// withdrawn is the earliest position that may be served.
	withdrawn event.Position
}

// Run keeps checking the copy against the database until ctx ends.
func (r *Reader) Run(ctx context.Context) {
	sharing := sharingWarning{copy: r.copy, log: r.log}
	var checked time.Time
	for supervise.Sleep(ctx, watchEvery) {
		r.loadRequirement(ctx)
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
	if installErr == nil && err == nil {
		r.required.Store(&requirement{install, withdrawn})
	}
}

// requirement asks the database itself until that has published, so that the
// first copy is served at once.
func (r *Reader) requirement(ctx context.Context) *requirement {
	if r.required.Load().install == "" {
		ctx, cancel := context.WithTimeout(ctx, askLimit)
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
