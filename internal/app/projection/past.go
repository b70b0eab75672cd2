package projection

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

const (
	// MaxLoading is how many whole periods are read or worked out at once.
	MaxLoading     = 2
	maxPastPeriods = 1024
	// pastBytes and teamBytes bound the two parts of the cache, though each always
	// keeps its latest period.
	pastBytes = 384 << 20
	teamBytes = 128 << 20
	// maxTurnWait is how long a load waits for those ahead of it.
	maxTurnWait = 30 * time.Second
)

var errHistoryBusy = fault.New(fault.Unavailable, "history_busy", "too many past periods are being loaded; try again shortly")

// Past is the ranking of an ended period.
type Past struct {
	*ranking.LeaderboardRanking
	Baseline ranking.Baseline
	Digest   string
	// TreeMembers is the size of the referral tree, if the ranking has its own.
	TreeMembers int
}

func (p *Past) bytes() int {
	const perTreeMember, perBaselineRow = 48, 64
	return p.Bytes() + perTreeMember*p.TreeMembers + perBaselineRow*len(p.Baseline)
}

// PastKey names one form of an ended period. The cache holds one Content of each,
// so a period that keeps changing does not crowd the others out.
type PastKey struct {
	Board  board.Slug
	Period string
	Form   PastForm
	// Teams says that the ranking knows its direct teams.
	Teams bool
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
	bytes   int
}

// PastCache holds recently read periods, and keeps their regions following
// members' profiles. Rankings with their teams are worked out from the log, which
// is slow, so they have their own room and their own queue: however many are asked
// for, other past reads neither wait nor are pushed out.
type PastCache struct {
	plain, teams pastLane
	loading      singleflight.Group
}

type pastLane struct {
	periods  *lru.Cache[PastKey, cachedPast]
	maxBytes int
	slots    chan struct{}
}

func newPastCache() *PastCache {
	lane := func(maxBytes, slots int) pastLane {
		periods, _ := lru.New[PastKey, cachedPast](maxPastPeriods) // fails only for a size below 1
		return pastLane{periods, maxBytes, make(chan struct{}, slots)}
	}
	return &PastCache{plain: lane(pastBytes, MaxLoading), teams: lane(teamBytes, 1)}
}

func (c *PastCache) lane(key PastKey) *pastLane {
	if key.Teams {
		return &c.teams
	}
	return &c.plain
}

// Peek returns a period if it is held, or nil.
func (c *PastCache) Peek(key PastKey, content PastContent) *Past {
	if cached, _ := c.lane(key).periods.Get(key); cached.content == content {
		return cached.Past
	}
	return nil
}

// Load runs load once however many ask, and holds the result.
func (c *PastCache) Load(ctx context.Context, key PastKey, content PastContent, load func(context.Context) (*Past, error)) (*Past, error) {
	return once(ctx, &c.loading, fmt.Sprint(key, content), func(ctx context.Context) (past *Past, err error) {
		lane := c.lane(key)
		if err = lane.inTurn(ctx, func() (err error) { past, err = load(ctx); return err }); err == nil {
			lane.add(key, cachedPast{past, content, past.bytes()})
		}
		return past, err
	})
}

// InTurn runs work that holds a whole period for a while, as one of MaxLoading.
func (c *PastCache) InTurn(ctx context.Context, work func() error) error {
	return c.plain.inTurn(ctx, work)
}

func (l *pastLane) inTurn(ctx context.Context, work func() error) error {
	select {
	case l.slots <- struct{}{}:
		defer func() { <-l.slots }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(maxTurnWait):
		return errHistoryBusy
	}
}

func (l *pastLane) add(key PastKey, past cachedPast) {
	l.periods.Add(key, past)
	held := 0
	for _, cached := range l.periods.Values() {
		held += cached.bytes
	}
	for held > l.maxBytes && l.periods.Len() > 1 {
		if _, oldest, ok := l.periods.RemoveOldest(); ok {
			held -= oldest.bytes
		}
	}
}

func (c *PastCache) relocate(from map[member.Number]member.Place) {
	if len(from) == 0 {
		return
	}
	for _, past := range c.plain.periods.Values() {
		past.Relocate(from)
	}
}
