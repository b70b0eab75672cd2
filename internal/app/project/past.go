package project

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

const (
	maxPastPeriods = 1024
	// maxPastEntries bounds the cache to about 300 MB, or to one larger period.
	maxPastEntries = 4_000_000
	// buildTimeout ends a build whose database has stopped answering.
	buildTimeout = 30 * time.Minute
)

// Past is the ranking of an ended period.
type Past struct {
	*ranking.LeaderboardRanking
	Baseline ranking.Baseline
	Digest   string
}

// PastCache holds recently read periods, and keeps their regions following
// members' profiles.
type PastCache struct {
	periods *lru.Cache[string, *Past]
	loading singleflight.Group
	// slots bounds how many periods are being loaded at once.
	slots chan struct{}
}

func newPastCache() *PastCache {
	periods, _ := lru.New[string, *Past](maxPastPeriods) // fails only for a size below 1
	return &PastCache{periods: periods, slots: make(chan struct{}, 2)}
}

// Get returns the period under a key that names its exact content. load runs
// once however many ask; hit reports that it did not have to.
func (c *PastCache) Get(ctx context.Context, key string, load func(context.Context) (*Past, error)) (past *Past, hit bool, err error) {
	if past, ok := c.periods.Get(key); ok {
		return past, true, nil
	}
	past, err = once(ctx, &c.loading, key, func(ctx context.Context) (*Past, error) {
		c.slots <- struct{}{}
		defer func() { <-c.slots }()
		past, err := load(ctx)
		if err == nil {
			c.add(key, past)
		}
		return past, err
	})
	return past, false, err
}

func (c *PastCache) add(key string, past *Past) {
	c.periods.Add(key, past)
	entries := 0
	for _, cached := range c.periods.Values() {
		entries += cached.All().Len()
	}
	for entries > maxPastEntries && c.periods.Len() > 1 {
		if _, oldest, ok := c.periods.RemoveOldest(); ok {
			entries -= oldest.All().Len()
		}
	}
}

func (c *PastCache) relocate(from map[member.Number]member.Place) {
	if len(from) == 0 {
		return
	}
	for _, past := range c.periods.Values() {
		past.Relocate(from)
	}
}

// once shares one run of work among callers. A caller may give up waiting; the
// work goes on for the others.
func once(ctx context.Context, group *singleflight.Group, key string, work func(context.Context) (*Past, error)) (*Past, error) {
	done := group.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), buildTimeout)
		defer cancel()
		return work(ctx)
	})
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case result := <-done:
		past, _ := result.Val.(*Past)
		return past, result.Err
	}
}

// Decode reads a stored revision, which must be of a position that v has reached.
func (v *View) Decode(revision ranking.Revision) (ranking.Standings, []ranking.Row, error) {
	v.guard.RLock()
	names := v.Members.FreezeNames()
	v.guard.RUnlock()
	return ranking.DecodeStandings(revision.Data, names, func(id event.MemberID) member.Number {
		v.guard.RLock()
		defer v.guard.RUnlock()
		return v.Members.Find(id)
	})
}
