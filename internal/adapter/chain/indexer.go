// Package chain reads events from the logs of contracts on an EVM chain. It only
// observes: it holds no key and sends no transaction.
//
// Each step starts from the cursor in the database and ends in one transaction
// that holds the raw logs, the block hashes, the events and the next cursor. A
// step that is killed or overtaken therefore leaves nothing behind.
package chain

import (
	"context"
	"errors"
	"log/slog"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	sourceName = "chain"
	// stepLogs is about how many logs one transaction takes.
	stepLogs = 4000
)

var errHalted = errors.New("the chain has been reorganised deeper than finality; indexing has stopped")

// Indexer follows one chain.
type Indexer struct {
	*Config
	db     store.Database
	ingest *ingest.Service
	log    *slog.Logger
	stuck  atomic.Bool

	// The rest belongs to Run.
	nodes []*node
	turn  int
	span  span
}

// NewIndexer does not connect.
func NewIndexer(c *Config, db store.Database, ingest *ingest.Service, log *slog.Logger) (*Indexer, error) {
	x := &Indexer{Config: c, db: db, ingest: ingest, log: log, span: newSpan()}
	for i, address := range c.RPCURLs {
		n, err := newNode(i, address)
		if err != nil {
			return nil, err
		}
		x.nodes = append(x.nodes, n)
	}
	return x, nil
}

// Run indexes until ctx ends, whenever no other instance is.
func (x *Indexer) Run(ctx context.Context) {
	for pause := time.Duration(0); supervise.Sleep(ctx, pause); pause = 500 * time.Millisecond {
		// The projection reports a database that is away, and a lease that is
		// held or lost is another instance at work.
		_ = store.WithLease(ctx, x.db, x.cursorName(), x.follow)
		x.stuck.Store(false)
	}
}

// follow stays with a node while it has news, and otherwise asks the next, so
// one that is stuck, behind or failing holds nothing up.
func (x *Indexer) follow(ctx context.Context, fence store.Fence) error {
	var logged time.Time
	for pause := time.Duration(0); supervise.Sleep(ctx, pause); {
		n, start := x.nextNode(), time.Now()
		if n == nil {
			pause = 50 * time.Millisecond
			continue
		}
		progressed, err := x.step(ctx, fence, n)
		if errors.Is(err, store.ErrLeaseLost) {
			return err
		}
		n.note(err, time.Since(start))
		if pause = 0; !progressed {
			x.turn++
		}
		if !progressed && err == nil {
			pause = x.poll
		}
		x.stuck.Store(!slices.ContainsFunc(x.nodes, func(n *node) bool { return n.failures < goneAfter }))
		if err != nil && ctx.Err() == nil && time.Since(logged) > 30*time.Second {
			logged = time.Now()
			x.log.WarnContext(ctx, "cannot index the chain; trying again", "error", n.blame(err))
		}
	}
	return ctx.Err()
}

// nextNode passes over nodes that are resting, and returns nil if all are.
func (x *Indexer) nextNode() *node {
	for range x.nodes {
		if n := x.nodes[x.turn%len(x.nodes)]; time.Now().After(n.restsUntil) {
			return n
		}
		x.turn++
	}
	return nil
}

func (x *Indexer) step(ctx context.Context, fence store.Fence, n *node) (progressed bool, err error) {
	at, err := x.loadCursor(ctx, x.db.Tables().Cursors)
	if err != nil {
		return false, err
	}
	at.Generation++
	var next *change
	if adopted, changed := x.adopt(at); changed {
		next = &change{cursor: adopted}
	} else if at.Passes > 0 {
		next, err = x.decodeAgain(ctx, at)
	} else {
		next, err = x.read(ctx, at, n)
	}
	if err != nil || next == nil {
		return false, err
	}
	// Far behind the head, each range is fetched while the one before is stored.
	for err == nil && next != nil {
		var following *change
		var fetching supervise.Group
		if next.head-x.Finality > next.cursor.Next+x.span.size {
			fetching.Run(func() { following = x.readOn(ctx, n, next) })
		}
		err = x.commit(ctx, fence, next)
		_ = fetching.Wait() // after a panic, following is nil
		next, progressed = following, progressed || err == nil
	}
	return progressed, err
}

// readOn returns the change that follows one not yet committed. After a failure
// it returns nil, and the next step meets the failure itself.
func (x *Indexer) readOn(ctx context.Context, n *node, after *change) *change {
	c := &change{cursor: after.cursor, head: after.head}
	c.cursor.stored, c.cursor.Generation = after.cursor.text(), after.cursor.Generation+1
	if x.extend(ctx, n, c, after.blocks) != nil {
		return nil
	}
	return c
}

// change is what a step commits.
type change struct {
	cursor cursor
	// logs become the only ones in replaced, unless that is the zero range.
	replaced store.Blocks
	logs     []store.ChainLog
	clearing bool
	// blocks are the new hashes, which end just before the cursor.
	blocks []store.Block
	// head is the node's height, for a change that was read from one.
	head int64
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
	r := reconciler{Config: x.Config, generation: c.cursor.Generation, clearing: c.clearing, clock: clock}
	_, err = x.ingest.Deliver(ctx, ingest.Delivery{
		Source: sourceName, Messages: r.reconcile(old, c.logs),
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
	return err
}

// decodeAgain takes the next whole blocks of stored logs through the rules.
func (x *Indexer) decodeAgain(ctx context.Context, at cursor) (*change, error) {
	chains := x.db.Tables().Chains
	logs, err := chains.Logs(ctx, x.blocks(at.PassNext, math.MaxInt64), stepLogs)
	if err != nil {
		return nil, err
	}
	c := &change{cursor: at, clearing: at.Passes > 1}
	if len(logs) == 0 {
		c.cursor.Passes, c.cursor.PassNext = at.Passes-1, 0
		return c, nil
	}
	last := logs[len(logs)-1].Number
	rest, err := chains.Logs(ctx, x.blocks(last, last), math.MaxInt32)
	c.logs = append(slices.DeleteFunc(logs, func(l store.ChainLog) bool { return l.Number == last }), rest...)
	c.replaced, c.cursor.PassNext = x.blocks(at.PassNext, last), last+1
	return c, err
}
