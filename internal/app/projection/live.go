package projection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// A period is live from a little before it opens, so that the boards roll
// over on the instant, until a little after it ends, so that it can be
// stored without being worked out again.
const liveMargin = event.Instant(2 * time.Minute)

// EnsureLive returns once a period is being kept up to date, or its board has
// changed. New boards, changed rules and new periods all come about this way.
func (v *View) EnsureLive(ctx context.Context, want Want) error {
	key := fmt.Sprint(want.Board.Version, "/", want.Period.Key)
	_, err := once(ctx, &v.building, key, func(ctx context.Context) (*Past, error) { return nil, v.makeLive(ctx, want) })
	return err
}

func (v *View) makeLive(ctx context.Context, want Want) error {
	var live *ranking.LeaderboardRanking
	if v.Read(func() { live = v.Live(want.Board, want.Period) }); live != nil {
		return nil
	}
	since := community.NewJournal()
	defer v.Hold(func() { delete(v.followers, since) })
	built, err := v.build(ctx, []Want{want}, since)
	l := community.Live{Board: want.Board, LeaderboardRanking: built.Rankings[0]}
	if err == nil {
		l.Rank()
	}

	v.still.Lock()
	defer v.still.Unlock()
	if err != nil || v.superseded(l) {
		return err
	}
	l.Rebind(v.Roster())
	l.Apply(&since.Change)
	v.guard.Lock()
	defer v.guard.Unlock()
	v.live[l.Board.Slug] = append(v.live[l.Board.Slug], l)
	return nil
}

// EnsureOpen makes every board's open period live.
func (v *View) EnsureOpen(ctx context.Context, now event.Instant) error {
	for _, b := range v.CurrentBoards() {
		if p := b.PeriodAt(now); p.Current(now) {
			if err := v.EnsureLive(ctx, Want{b, p}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Projector) tend(ctx context.Context, v *View) error {
	now := event.InstantOf(p.now())
	ended := func(l community.Live) bool { return l.Period.End <= now-liveMargin }
	stale := false
	if v.Read(func() { stale = slices.ContainsFunc(v.AllLive(), ended) }); stale {
		v.change(func() { v.dropLive(ended) })
	}
	return errors.Join(v.EnsureOpen(ctx, now), v.EnsureOpen(ctx, now+liveMargin))
}
