package chain

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"

	"leaderboard/internal/app/store"
)

// span is how many blocks to ask for at once. It halves when a node refuses, and
// otherwise follows how many logs the blocks hold.
type span struct{ size, ceiling int64 }

const maxSpan = 100_000

func newSpan() span { return span{size: 100, ceiling: maxSpan} }

func (s *span) refused(asked int64) { s.size, s.ceiling = max(1, asked/2), max(1, asked/2) }

// served lifts the ceiling slowly, since a refusal may have had another cause.
func (s *span) served(asked int64, logs int) {
	s.ceiling = min(maxSpan, s.ceiling+s.ceiling/32+1)
	if asked == s.size || logs > stepLogs {
		s.size = max(1, min(2*s.size, s.ceiling, asked*stepLogs/int64(logs+1)))
	}
}

// read returns what a node has that the database lacks, or nil.
func (x *Indexer) read(ctx context.Context, at cursor, n *node) (*change, error) {
	head, err := n.head(ctx, x.ChainID)
	if err != nil {
		return nil, err
	}
	height := int64(head.Number)
	x.highest = max(x.highest, height)
	known, err := x.db.Tables().Chains.Blocks(ctx, x.blocks(at.Finalized, at.Next-1))
	if err != nil {
		return nil, err
	}
	shared, forked, err := sharedWith(ctx, n, head, known)
	if err != nil {
		return nil, err
	}
	c := &change{cursor: at}
	switch {
	case forked:
		// A node that is behind may still be on a fork that the rest have left.
		if x.dissent++; height < x.highest && x.dissent < len(x.nodes) {
			return nil, nil
		}
		x.highest = height
		if c.cursor.Halted = len(shared) == 0 && known[0].Number <= at.Finalized; c.cursor.Halted {
			return x.halt(ctx, c, at)
		}
		c.cursor.Next, c.cursor.Generation = known[len(shared)].Number, at.Generation+1
		x.log.InfoContext(ctx, "undoing a reorganisation of the chain", "fromBlock", c.cursor.Next)
	case height < at.Next-1:
		return nil, nil
	case at.Halted:
		c.cursor.Halted = false
		return c, nil
	case height-x.Confirmations < at.Next:
		x.dissent = 0
		return nil, nil
	}
	x.dissent = 0
	c.head = height
	if err := x.extend(ctx, n, c, shared); err != nil {
		return nil, err
	}
	if forked || c.cursor.Next > height-x.Confirmations {
		c.replaced.To = math.MaxInt64
	}
	return c, nil
}

func (x *Indexer) halt(ctx context.Context, c *change, at cursor) (*change, error) {
	if at.Halted {
		return nil, nil
	}
	x.log.ErrorContext(ctx, errHalted.Error(), "finalizedBlock", at.Finalized)
	return c, nil
}

// sharedWith returns the known blocks that are on a node's chain, and whether
// the node has another block in place of the next. One that merely ends sooner
// is behind, not forked.
func sharedWith(ctx context.Context, n *node, head header, known []store.Block) (shared []store.Block, forked bool, err error) {
	for i, block := range slices.Backward(known) {
		theirs := head
		if block.Number > int64(head.Number) {
			continue
		}
		if block.Number < int64(head.Number) {
			if theirs, err = n.header(ctx, block.Number); err != nil {
				return nil, false, err
			}
		}
		if bytes.Equal(theirs.Hash[:], block.Hash) {
			return known[:i+1], forked, nil
		}
		forked = true
	}
	return nil, forked, nil
}

// extend reads from the cursor toward the confirmed height. The headers come
// before the logs and the last is asked for again after them, so the logs are of
// those very blocks, and of a node that has them all.
func (x *Indexer) extend(ctx context.Context, n *node, c *change, shared []store.Block) error {
	from, height := c.cursor.Next, c.head
	c.replaced = x.blocks(from, from-1)
	for from <= height-x.Confirmations {
		to := min(height-x.Confirmations, from+x.span.size-1)
		finalized := max(c.cursor.Finalized, min(to, height-x.Finality))
		blocks, err := chainOf(ctx, n, max(from, finalized), to, shared)
		if err != nil {
			return err
		}
		logs, err := n.logs(ctx, x.Config, from, to)
		if err != nil && to > from && ctx.Err() == nil && !rateLimited(err) && !errors.Is(err, errUnsettled) {
			x.span.refused(to - from + 1)
			continue
		}
		if err == nil {
			err = vouch(ctx, n, logs, blocks)
		}
		if err != nil {
			return err
		}
		x.span.served(to-from+1, len(logs))
		c.logs, c.blocks, c.replaced.To, c.cursor.Next, c.cursor.Finalized = logs, blocks, to, to+1, finalized
		for _, block := range slices.Concat(shared, blocks) {
			if block.Number == finalized {
				c.cursor.FinalizedAt = block.Time
			}
		}
		break
	}
	return nil
}

// chainOf fetches a run of blocks, and checks that they follow from each other
// and from the last shared one.
func chainOf(ctx context.Context, n *node, from, to int64, shared []store.Block) (blocks []store.Block, err error) {
	var numbers []int64
	var previous store.Block
	if len(shared) > 0 {
		previous = shared[len(shared)-1]
	}
	for number := from; number <= to; number++ {
		numbers = append(numbers, number)
	}
	headers, err := n.headers(ctx, numbers)
	if err != nil {
		return nil, err
	}
	for _, h := range headers {
		if previous.Hash != nil && previous.Number+1 == int64(h.Number) && !bytes.Equal(previous.Hash, h.ParentHash[:]) {
			return nil, errUnsettled
		}
		previous = h.block()
		blocks = append(blocks, previous)
	}
	return blocks, nil
}

// vouch checks logs against the blocks fetched before them, and gives each its
// block's time.
func vouch(ctx context.Context, n *node, logs []store.ChainLog, blocks []store.Block) error {
	last, byNumber := blocks[len(blocks)-1], map[int64]store.Block{}
	for _, block := range blocks {
		byNumber[block.Number] = block
	}
	numbers := []int64{last.Number}
	for i := range logs {
		if _, known := byNumber[logs[i].Number]; !known && logs[i].Time == 0 && logs[i].Number != numbers[len(numbers)-1] {
			numbers = append(numbers, logs[i].Number)
		}
	}
	headers, err := n.headers(ctx, numbers)
	if err != nil {
		return err
	}
	if !bytes.Equal(headers[0].Hash[:], last.Hash) {
		return errUnsettled
	}
	for _, h := range headers {
		byNumber[int64(h.Number)] = h.block()
	}
	for i := range logs {
		if block, known := byNumber[logs[i].Number]; known {
			if !bytes.Equal(block.Hash, logs[i].Hash) {
				return errUnsettled
			}
			logs[i].Time = block.Time
		}
	}
	return nil
}
