package query

import (
	"context"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// Warmer loads the ended periods that apps ask for, ahead of their first read:
// each enabled board's previous one, and seasons that are over.
type Warmer struct {
	*History
	now func() time.Time

	epoch       int64
	refreshedAt time.Time
	// warmed keeps a period from being loaded again only because the cache had no
	// room for it, which would push out those that are being read.
	warmed map[projection.PastKey]projection.PastContent
}

// NewWarmer returns a Warmer.
func NewWarmer(history *History, now func() time.Time) *Warmer {
	return &Warmer{History: history, now: now}
}

// Tick does its work once for each view and each refresh. It does nothing about a
// failure; the first read will meet it. One goroutine calls it.
func (w *Warmer) Tick(ctx context.Context) {
	v, err := w.projector.View()
	if err != nil {
		return
	}
	refreshedAt, before := v.CurrentShelf().RefreshedAt, w.warmed
	if v.Epoch != w.epoch {
		before = nil
	} else if refreshedAt.Equal(w.refreshedAt) {
		return
	}
	w.epoch, w.refreshedAt, w.warmed = v.Epoch, refreshedAt, map[projection.PastKey]projection.PastContent{}
	for _, b := range v.CurrentBoards() {
		if !b.Enabled {
			continue
		}
		o, err := w.locate(ctx, v, b, reading{Target: Target{Period: latestEnded(b)}}, event.InstantOf(w.now()))
		if err != nil {
			continue
		}
		if w.warmed[o.key] = o.content; o.LeaderboardRanking == nil && before[o.key] != o.content {
			_, _ = v.Past.Load(ctx, o.key, o.content, o.load)
		}
	}
}

func latestEnded(b *board.Board) string {
	if b.HasOnePeriod() {
		return ""
	}
	return "previous"
}
