package chain

import (
	"cmp"
	"context"
	"math"
	"slices"

	"leaderboard/internal/app/store"
)

// After a change of rules, the stored logs are decoded again in two passes. The cursor
// counts those that are left.
const (
	// decodingPass goes forward, and makes each log's events those of the new rules.
	decodingPass = 1
	// retractingPass comes first. It goes back, and retracts the old events that could have a new one refused.
	retractingPass = 2
)

// retractBlockers makes a step of the retractingPass, over the last whole blocks that it
// has left. Going forward, each step would rework the profits of all later trades.
func (x *Indexer) retractBlockers(ctx context.Context, at cursor) (*change, error) {
	chains, left := x.db.Tables().Chains, x.blocks(0, cmp.Or(at.PassBefore, math.MaxInt64)-1)
	from, err := chains.StartOfLast(ctx, left, stepLogs)
	if err != nil {
		return nil, err
	}
	c := &change{cursor: at, replaced: x.blocks(from, left.To), retractBlockersOnly: true, decodedAgain: true}
	c.cursor.PassBefore = from
	if from == 0 {
		c.cursor.Passes, c.cursor.PassNext = decodingPass, 0
	}
	c.logs, err = chains.Logs(ctx, c.replaced, math.MaxInt32)
	return c, err
}

// decodeAgain makes a step of the decodingPass, over the next whole blocks of stored logs.
func (x *Indexer) decodeAgain(ctx context.Context, at cursor) (*change, error) {
	logs, err := x.storedLogs(ctx, at.PassNext, math.MaxInt64)
	if err != nil {
		return nil, err
	}
	c := &change{cursor: at, logs: logs, decodedAgain: true}
	if len(logs) == 0 {
		c.cursor.Passes, c.cursor.PassNext = 0, 0
		return c, nil
	}
	last := logs[len(logs)-1].Number
	c.replaced, c.cursor.PassNext = x.blocks(at.PassNext, last), last+1
	return c, nil
}

// storedLogs returns the first whole blocks of a range, with about stepLogs logs.
func (x *Indexer) storedLogs(ctx context.Context, from, to int64) ([]store.ChainLog, error) {
	chains := x.db.Tables().Chains
	logs, err := chains.Logs(ctx, x.blocks(from, to), stepLogs)
	if err != nil || len(logs) < stepLogs {
		return logs, err
	}
	last := logs[len(logs)-1].Number
	rest, err := chains.Logs(ctx, x.blocks(last, last), math.MaxInt32)
	return append(slices.DeleteFunc(logs, func(l store.ChainLog) bool { return l.Number == last }), rest...), err
}
