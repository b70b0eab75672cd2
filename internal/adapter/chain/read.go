package chain

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"

	"leaderboard/internal/app/store"
)

// read returns what a node has that the database lacks, or nil.
func (x *Indexer) read(ctx context.Context, at cursor, n *node) (*change, error) {
	head, err := n.head(ctx, x.ChainID)
	if err != nil {
		return nil, err
	}
	height := int64(head.Number)
	if height < at.Finalized {
		return nil, fmt.Errorf("its chain ends at block %d, before the finalized block %d", height, at.Finalized)
	}
	known, err := x.db.Tables().Chains.Blocks(ctx, x.blocks(at.Finalized, at.Next-1))
	if err != nil {
		return nil, err
	}
	shared, forked, err := commonBlocks(ctx, n, head, known)
	if err != nil {
		return nil, err
	}
	c := &change{cursor: at}
	switch {
	case forked:
		if x.distrusts(ctx, n, height, known) {
			return nil, nil
		}
		c.cursor.Halted = len(shared) == 0 && known[0].Number <= at.Finalized
		if c.cursor.Halted && at.Halted {
			return nil, nil
		}
		if c.cursor.Halted {
			x.log.ErrorContext(ctx, "the chain has been reorganised deeper than finality; indexing has stopped", "finalizedBlock", at.Finalized)
			return c, nil
		}
		c.cursor.Next = known[len(shared)].Number
		x.log.InfoContext(ctx, "undoing a reorganisation of the chain", "fromBlock", c.cursor.Next)
	case height < at.Next-1:
		return nil, nil
	case at.Halted:
		c.cursor.Halted = false
		return c, nil
	case height-x.Confirmations < at.Next && at.Finalized >= at.Next-1:
		return nil, nil
	}
	c.head = height
	x.findFinal(ctx, n, c)
	if err := x.extend(ctx, n, c, shared); err != nil {
		return nil, err
	}
	if !forked && c.cursor.Next == at.Next && c.cursor.Finalized == at.Finalized {
		return nil, nil
	}
	caughtUp := c.cursor.Next > height-x.Confirmations
	if at.Abandoned && (forked || caughtUp) {
		// Until now a settlement of the abandoned fork may have kept out this fork's.
		c.cursor.Passes = decodingPass
	}
	if forked || at.Abandoned && caughtUp {
		c.replaced.To, c.cursor.Abandoned = math.MaxInt64, false
	}
	return c, nil
}

// distrusts reports whether to ignore a node whose chain differs from the
// stored one, since it may be on a fork that the others have left. It is ignored
// if another node is as high on the stored chain. It is also ignored if another
// cannot be asked, unless it is itself past every block seen so far.
func (x *Indexer) distrusts(ctx context.Context, forkedNode *node, height int64, known []store.Block) bool {
	ahead := height > known[len(known)-1].Number+x.Confirmations
	for _, n := range x.nodes {
		if n == forkedNode || n.failures >= downAfter {
			continue
		}
		head, err := n.head(ctx, x.ChainID)
		forked := false
		if err == nil {
			_, forked, err = commonBlocks(ctx, n, head, known)
		}
		if err != nil && !ahead || err == nil && !forked && int64(head.Number) >= height {
			return true
		}
	}
	return false
}

// commonBlocks returns the known blocks that are on a node's chain, and whether
// the node has another block in place of the next. One that merely ends sooner
// is behind, not forked.
func commonBlocks(ctx context.Context, n *node, head header, known []store.Block) (shared []store.Block, forked bool, err error) {
	for i, block := range slices.Backward(known) {
		theirs := head
		if block.Number > int64(head.Number) {
			continue
		}
		if block.Number < int64(head.Number) {
			theirs, err = n.header(ctx, block.Number)
		}
		if err != nil {
			return nil, false, err
		}
		if bytes.Equal(theirs.Hash[:], block.Hash) {
			return known[:i+1], forked, nil
		}
		forked = true
	}
	return nil, forked, nil
}
