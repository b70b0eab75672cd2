// Package chain reads events from the logs of contracts on EVM chains. It only
// observes: it holds no key and sends no transaction.
//
// Each chain has an Indexer, with its own lease and cursor. A step starts from the
// cursor in the database and ends in one transaction that holds the raw logs, the
// block hashes, the events and the next cursor. A step that is killed, or loses its
// lease, therefore leaves nothing behind.
package chain

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	sourceName = "chain"
	// stepLogs is about how many logs one transaction takes.
	stepLogs   = 4000
	leaseRetry = 500 * time.Millisecond
)

// errDegraded says that a node whose failure has been logged is not back yet.
var errDegraded = errors.New("a node is still failing")

// Indexer follows one chain.
type Indexer struct {
	*Config
	db     store.Database
	ingest *ingest.Service
	log    *slog.Logger

	// The rest belongs to Run.
	nodes []*node
	// turn counts the moves from one node to the next.
	turn    int
	window  window
	earlier earlierLogs
	// recordedOutage is what this instance has last stored under its lease, or nil.
	recordedOutage *string
}

// NewIndexer does not connect.
func NewIndexer(c *Config, db store.Database, ingest *ingest.Service, log *slog.Logger) (*Indexer, error) {
	x := &Indexer{Config: c, db: db, ingest: ingest, log: log.With("chainId", c.ChainID), window: newWindow(), earlier: newEarlierLogs("")}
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
	// This loop logs nothing: the projection reports a database that is down, and
	// a lease that is held or lost means that another instance is indexing.
	supervise.Loop{Every: leaseRetry, RetryAfter: leaseRetry}.Run(ctx, func(ctx context.Context) error {
		x.recordedOutage = nil
		return store.WithLease(ctx, x.db.Tables().Leases, x.cursorName(), x.follow)
	})
}

// follow indexes until the lease is lost. It does not pause after a failure,
// because each node has its own backoff.
func (x *Indexer) follow(ctx context.Context, fence store.Fence) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	loop := supervise.Loop{Log: x.log, Level: slog.LevelWarn, Failure: "cannot index the chain; trying again", Expected: errDegraded}
	loop.Run(ctx, func(ctx context.Context) error {
		err := x.pollNode(ctx, fence)
		if errors.Is(err, store.ErrLeaseLost) {
			stop()
		}
		return err
	})
	return nil
}

// pollNode stays with a node while it has new blocks, and otherwise turns to the
// next, so that one that is stalled, behind or failing delays nothing.
func (x *Indexer) pollNode(ctx context.Context, fence store.Fence) error {
	n, start, progressed := x.nextNode(), time.Now(), false
	if n == nil {
		supervise.Sleep(ctx, minBackoff)
		return errDegraded
	}
	err := supervise.Call(func() (err error) { progressed, err = x.step(ctx, fence, n); return err })
	if errors.Is(err, store.ErrLeaseLost) {
		return err
	}
	n.recordResult(err, time.Since(start))
	if unsaved := x.recordOutage(ctx, fence); unsaved != nil {
		return errors.Join(n.wrapError(err), unsaved)
	}
	if !progressed {
		x.turn++
	}
	if !progressed && err == nil {
		supervise.Sleep(ctx, x.poll)
	}
	if err == nil && slices.ContainsFunc(x.nodes, func(n *node) bool { return n.failures > 0 }) {
		return errDegraded
	}
	return n.wrapError(err)
}

// nextNode skips nodes that are backing off, and returns nil if all are.
func (x *Indexer) nextNode() *node {
	for range x.nodes {
		if n := x.nodes[x.turn%len(x.nodes)]; time.Now().After(n.retryAt) {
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
	switch reconfigured, changed := x.reconfigure(at); {
	case changed:
		next = &change{cursor: reconfigured}
	case at.Passes == retractingPass:
		next, err = x.retractBlockers(ctx, at)
	case at.Passes == decodingPass:
		next, err = x.decodeAgain(ctx, at)
	default:
		next, err = x.read(ctx, at, n)
	}
	if err != nil || next == nil {
		return false, err
	}
	// Far behind the head, each range is fetched while the one before is stored.
	for err == nil && next != nil {
		var following *change
		var fetching supervise.Group
		if min(next.final, next.head-x.Confirmations) > next.cursor.Next+x.window.size {
			fetching.Run(func() { following = x.prefetch(ctx, n, next) })
		}
		err = x.commit(ctx, fence, next)
		_ = fetching.Wait() // after a panic, following is nil
		next, progressed = following, progressed || err == nil
	}
	return progressed, err
}

// prefetch returns the change that follows one not yet committed. After a failure
// it returns nil, and the next step tries again and reports it.
func (x *Indexer) prefetch(ctx context.Context, n *node, after *change) *change {
	c := &change{cursor: after.cursor, head: after.head, final: after.final, tagged: after.tagged}
	c.cursor.stored, c.cursor.Generation = after.cursor.text(), after.cursor.Generation+1
	if x.extend(ctx, n, c, after.blocks) != nil {
		return nil
	}
	return c
}
