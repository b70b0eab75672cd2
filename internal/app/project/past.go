package project

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"leaderboard/internal/domain/board"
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

// PastKey names one form of an ended period. The cache holds one Content of each,
// so a period that keeps changing does not crowd the others out.
type PastKey struct {
	Board  board.Slug
	Period string
	Form   PastForm
}

// PastForm tells apart the rankings that one period can have at once. A positive
// one is the number of a revision that has been superseded.
type PastForm int

// The other forms.
const (
	AsStored PastForm = -iota
	AsComputed
	AsReplayed
)

// PastContent says exactly what a ranking was made from.
type PastContent struct {
	Board, Position event.Position
	Revision        int
}

type cachedPast struct {
	*Past
	content PastContent
}

// PastCache holds recently read periods, and keeps their regions following
// members' profiles.
type PastCache struct {
	periods *lru.Cache[PastKey, cachedPast]
	loading singleflight.Group
	// slots bounds how many periods are being loaded at once.
	slots chan struct{}
}

func newPastCache() *PastCache {
	periods, _ := lru.New[PastKey, cachedPast](maxPastPeriods) // fails only for a size below 1
	return &PastCache{periods: periods, slots: make(chan struct{}, 2)}
}

// Peek returns a period if it is held, or nil.
func (c *PastCache) Peek(key PastKey, content PastContent) *Past {
	if cached, _ := c.periods.Get(key); cached.content == content {
		return cached.Past
	}
	return nil
}

// Load runs load once however many ask, and holds the result.
func (c *PastCache) Load(ctx context.Context, key PastKey, content PastContent, load func(context.Context) (*Past, error)) (*Past, error) {
	return once(ctx, &c.loading, fmt.Sprint(key, content), func(ctx context.Context) (*Past, error) {
		c.slots <- struct{}{}
		defer func() { <-c.slots }()
		past, err := load(ctx)
		if err == nil {
			c.add(key, cachedPast{past, content})
		}
		return past, err
	})
}

func (c *PastCache) add(key PastKey, past cachedPast) {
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
	return ranking.DecodeStandings(revision.Data, names, func(found []member.Number, ids []event.MemberID) {
		v.guard.RLock()
		defer v.guard.RUnlock()
		v.Members.FindAll(found, ids)
	})
}
