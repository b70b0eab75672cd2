package chain

import (
	"context"
	"time"

	"leaderboard/internal/app/store"
)

// A second's nanoseconds are shared out among its blocks, and a block's among its logs.
const (
	logsPerBlock    = 250_000
	blocksPerSecond = int64(time.Second) / logsPerBlock
)

// logClock dates logs so that their times follow chain order. A block's time is in
// whole seconds, and on a fast chain several blocks share one.
type logClock struct {
	second int64
	// firstBlock is the first block of that second that has logs.
	firstBlock int64
}

// timeOf must be given logs in chain order.
func (c *logClock) timeOf(l *store.ChainLog) time.Time {
	if l.Time != c.second {
		c.second, c.firstBlock = l.Time, l.Number
	}
	block := min(l.Number-c.firstBlock, blocksPerSecond-1)
	return time.Unix(l.Time, block*logsPerBlock+min(l.Index, logsPerBlock-1))
}

// clockFor returns the clock for a change, whose first second may have begun in
// blocks that are already stored.
func (x *Indexer) clockFor(ctx context.Context, c *change) (logClock, error) {
	if len(c.logs) == 0 {
		return logClock{}, nil
	}
	first := &c.logs[0]
	block, err := x.db.Tables().Chains.FirstWithLogsAt(ctx, x.blocks(0, c.replaced.From-1), first.Time)
	if block < 0 {
		block = first.Number
	}
	return logClock{second: first.Time, firstBlock: block}, err
}

func timeText(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
