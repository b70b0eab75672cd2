package mirror

import (
	"context"
	"errors"
	"time"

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
	var seen event.Position
	var checked, renewed time.Time
	var install Install
	m, failing, sharing := &manifest{}, false, sharingWarning{copy: p.copy, log: p.log}
	for supervise.Sleep(ctx, watchEvery) {
		v, err := p.projector.View()
		if err != nil {
			continue
		}
		var notice event.Position
		v.Read(func() { notice = v.TablesChanged })
		if notice == seen && time.Since(checked) < checkEvery {
			continue
		}
		if notice != seen {
			err = p.saveFallback(ctx)
		}
		if err == nil {
			seen = notice
			install, m, err = p.published(ctx, m)
		}
		if err == nil && time.Since(renewed) > renewEvery {
			renewed, err = time.Now(), p.copy.Renew(ctx, install, m.rowSets())
		}
		if err == nil {
			err = p.mend(ctx, m, notice)
		}
		if errors.Is(err, store.ErrLeaseHeld) {
			checked = time.Time{}
			continue
		}
		sharing.check(ctx, p.db.Tables().Cursors)
		if err != nil && !failing && ctx.Err() == nil {
			p.log.WarnContext(ctx, "cannot keep the readers' copy up to date", "error", err)
		}
		checked, failing = time.Now(), err != nil
	}
}

func (p *Publisher) mend(ctx context.Context, m *manifest, notice event.Position) error {
	now, sound := event.InstantOf(p.now()), m.Mark.Position >= notice && !outsideLog(ctx, p.db.Tables().Log, m.Mark)
	for _, b := range m.Boards {
		sound = sound && !b.lapsed(now)
	}
	if sound {
		if whole, err := p.whole(ctx, m.rowSets()...); whole || err != nil {
			return err
		}
	}
	return p.publish(ctx)
}
