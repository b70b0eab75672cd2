package chain

import (
	"context"
	"math"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
)

// change is what a step commits.
type change struct {
	cursor cursor
	// The stored logs in the range replaced give way to logs. The range may be zero.
	replaced store.Blocks
	logs     []store.ChainLog
	// decodedAgain says that logs are stored ones.
	decodedAgain bool
	// retractBlockersOnly is set in the retractingPass, so that no
	// new referral or settlement is refused because of an old event in a later block.
	retractBlockersOnly bool
	// blocks are the new hashes, which end just before the cursor.
	blocks []store.Block
	// For a change that was read from a node, head is its height and final its last
	// block that cannot be undone. tagged is the block that it named as such, or zero.
	head, final int64
	tagged      header
}

func (x *Indexer) blocks(from, to int64) store.Blocks {
	return store.Blocks{ChainID: x.ChainID, From: from, To: to}
}

func (x *Indexer) commit(ctx context.Context, fence store.Fence, c *change) error {
	old, err := x.db.Tables().Chains.Logs(ctx, c.replaced, math.MaxInt32)
	if err != nil {
		return err
	}
	clock, err := x.clockFor(ctx, c)
	if err != nil {
		return err
	}
	if err := x.recallEarlier(ctx, c); err != nil {
		return err
	}
	r := reconciler{Config: x.Config, change: c, clock: clock, earlier: &x.earlier}
	_, err = x.ingest.Deliver(ctx, ingest.Delivery{
		Source: sourceName, Messages: r.reconcile(old),
		Record: func(ctx context.Context, tx store.Tables) error {
			if err := fence(ctx, tx); err != nil {
				return err
			}
			if err := x.saveCursor(ctx, tx.Cursors, c.cursor); err != nil {
				return err
			}
			if err := tx.Chains.ReplaceLogs(ctx, c.replaced, c.logs); err != nil {
				return err
			}
			return tx.Chains.KeepBlocks(ctx, x.blocks(c.cursor.Finalized, c.cursor.Next-1-int64(len(c.blocks))), c.blocks)
		},
	})
	if err == nil {
		x.earlier.committed(c)
	}
	return err
}
