package mirror

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	// watchEvery is how soon an admin's change is noticed, checkEvery how soon
	// damage to the copy is, and renewEvery how often its lifetimes restart.
	watchEvery = 100 * time.Millisecond
	checkEvery = 2 * time.Second
	renewEvery = time.Minute
)

// Run watches the copy until ctx ends. It publishes after an admin's change, a
// new period, or anything lost from Redis, whether or not a score has changed.
func (p *Publisher) Run(ctx context.Context) {
	w := watcher{Publisher: p, manifest: &manifest{}, sharing: sharingWarning{copy: p.copy, log: p.log}}
	supervise.Loop{
		Log: p.log, Level: slog.LevelWarn, Failure: "cannot keep the readers' copy up to date", Expected: store.ErrLeaseHeld,
		Every: watchEvery, RetryAfter: watchEvery,
	}.Run(ctx, w.check)
}

// watcher is what Run remembers between checks.
type watcher struct {
	*Publisher
	manifest *manifest
	sharing  sharingWarning
	// seen is where the log last said that the config, an account or a stored period changed.
	seen             event.Position
	checked, renewed time.Time
	// failure is the last check's, which stands until the next.
	failure error
}

func (w *watcher) check(ctx context.Context) error {
	tablesChanged, notReady := projection.Get(w.projector, func(s *projection.Snapshot) (event.Position, error) { return s.TablesChanged(), nil })
	if notReady == nil && (tablesChanged != w.seen || time.Since(w.checked) >= checkEvery || errors.Is(w.failure, store.ErrLeaseHeld)) {
		w.failure = w.update(ctx, tablesChanged)
		w.sharing.check(ctx, w.db.Tables().Cursors)
		w.checked = time.Now()
	}
	return w.failure
}

func (w *watcher) update(ctx context.Context, tablesChanged event.Position) (err error) {
	if tablesChanged != w.seen {
		if err := w.saveFallback(ctx); err != nil {
			return err
		}
		w.seen = tablesChanged
	}
	var install Install
	install, w.manifest, err = w.published(ctx, w.manifest)
	if err == nil && time.Since(w.renewed) > renewEvery {
		w.renewed, err = time.Now(), w.copy.Renew(ctx, install, w.manifest.rowSets())
	}
	if err != nil {
		return err
	}
	return w.publishIfStale(ctx, w.manifest, tablesChanged)
}

func (p *Publisher) publishIfStale(ctx context.Context, m *manifest, tablesChanged event.Position) error {
	now, current := event.InstantOf(p.now()), m.Mark.Position >= tablesChanged && !outsideLog(ctx, p.db.Tables().Log, m.Mark)
	for _, b := range m.Boards {
		current = current && !b.isOutdated(now)
	}
	lacksDayStart, err := projection.Get(p.projector, func(s *projection.Snapshot) (bool, error) { return m.lacksDayStart(s, now), nil })
	if err != nil {
		return err
	}
	if current && !lacksDayStart {
		rowSets := m.rowSets()
		if whole, err := p.copy.Whole(ctx, rowSets); len(whole) == len(rowSets) || err != nil {
			return err
		}
	}
	return p.publish(ctx)
}
