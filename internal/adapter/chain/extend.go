package chain

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"leaderboard/internal/app/store"
)

// extend reads from the cursor toward the confirmed height. It fetches the headers,
// then the logs, then the last header again. That shows that the logs belong to
// those blocks, and that the node has them all.
func (x *Indexer) extend(ctx context.Context, n *node, c *change, shared []store.Block) error {
	from, height, filter := c.cursor.Next, c.head, x.logFilter()
	c.replaced = x.blocks(from, from-1)
	for from <= height-x.Confirmations {
		to := min(height-x.Confirmations, from+x.window.size-1)
		finalized := max(c.cursor.Finalized, min(to, c.final))
		headers, err := linkedHeaders(ctx, n, max(from, finalized), to, shared)
		if err != nil {
			return err
		}
		logs, err := n.logs(ctx, filter, from, to)
		if err == nil {
			err = n.confirmEmpty(ctx, filter, headers, logs)
		}
		if err != nil && to > from && ctx.Err() == nil && !rateLimited(err) && !errors.Is(err, errInconsistent) {
			x.window.refused(to - from + 1)
			continue
		}
		blocks := make([]store.Block, len(headers))
		for i, h := range headers {
			blocks[i] = h.block()
		}
		if err == nil {
			err = verifyLogs(ctx, n, logs, blocks)
		}
		if err != nil {
			// Fewer blocks need fewer calls.
			x.window.size = max(1, x.window.size/2)
			return err
		}
		x.window.served(to-from+1, len(logs))
		c.logs, c.blocks, c.replaced.To, c.cursor.Next = logs, blocks, to, to+1
		break
	}
	return c.finalize(slices.Concat(shared, c.blocks))
}

// finalize moves the cursor's finalized block as far toward the node's as blocks go.
// It returns errInconsistent if the block that the node named is of another fork.
func (c *change) finalize(blocks []store.Block) error {
	last := max(c.cursor.Finalized, min(c.cursor.Next-1, c.final))
	for _, block := range blocks {
		if c.tagged != (header{}) && block.Number == int64(c.tagged.Number) && !bytes.Equal(block.Hash, c.tagged.Hash[:]) {
			return errInconsistent
		}
		if block.Number == last {
			c.cursor.Finalized, c.cursor.FinalizedAt = last, block.Time
		}
	}
	return nil
}

// linkedHeaders fetches a run of blocks, and checks that they follow from each other
// and from the last shared one.
func linkedHeaders(ctx context.Context, n *node, from, to int64, shared []store.Block) ([]header, error) {
	var numbers []int64
	var previous store.Block
	if len(shared) > 0 {
		previous = shared[len(shared)-1]
	}
	for number := from; number <= to; number++ {
		numbers = append(numbers, number)
	}
	headers, err := callEach(ctx, numbers, n.header)
	if err != nil {
		return nil, err
	}
	for _, h := range headers {
		if previous.Hash != nil && previous.Number+1 == int64(h.Number) && !bytes.Equal(previous.Hash, h.ParentHash[:]) {
			return nil, errInconsistent
		}
		previous = h.block()
	}
	return headers, nil
}

// verifyLogs checks logs against the blocks fetched before them, and gives each its
// block's time.
func verifyLogs(ctx context.Context, n *node, logs []store.ChainLog, blocks []store.Block) error {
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
	headers, err := callEach(ctx, numbers, n.header)
	if err != nil {
		return err
	}
	if !bytes.Equal(headers[0].Hash[:], last.Hash) {
		return errInconsistent
	}
	for _, h := range headers {
		byNumber[int64(h.Number)] = h.block()
	}
	for i := range logs {
		if block, known := byNumber[logs[i].Number]; known {
			if !bytes.Equal(block.Hash, logs[i].Hash) {
				return errInconsistent
			}
			logs[i].Time = block.Time
		}
	}
	return nil
}
