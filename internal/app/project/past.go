package project

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

const (
	// MaxLoading is how many whole periods are read or worked out at once.
	MaxLoading     = 2
	maxPastPeriods = 1024
	// maxPastEntries bounds the cache to about 300 MB, or to one larger period.
	maxPastEntries = 4_000_000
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
	slots   chan struct{}
}

func newPastCache() *PastCache {
	periods, _ := lru.New[PastKey, cachedPast](maxPastPeriods) // fails only for a size below 1
	return &PastCache{periods: periods, slots: make(chan struct{}, MaxLoading)}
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
	return once(ctx, &c.loading, fmt.Sprint(key, content), func(ctx context.Context) (past *Past, err error) {
		if err = c.InTurn(ctx, func() (err error) { past, err = load(ctx); return err }); err == nil {
			c.add(key, cachedPast{past, content})
		}
		return past, err
	})
}

// InTurn runs work that holds a whole period for a while, as one of MaxLoading.
func (c *PastCache) InTurn(ctx context.Context, work func() error) error {
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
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
