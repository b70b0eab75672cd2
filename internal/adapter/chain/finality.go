package chain

import (
	"context"
	"errors"
	"net/http"

	"github.com/ethereum/go-ethereum/rpc"
)

const (
	defaultFinality = 64
	// maxFinality also bounds the depth of the block that a node names, since the hash
	// of every block above the finalized one is fetched and kept.
	maxFinality = 10_000
)

// findFinal sets the last block of a node's chain that cannot be undone. Once any node
// has named one, a count of blocks is no longer a substitute: a node that has just
// started names none, and on a fast chain 64 blocks are a few seconds.
func (x *Indexer) findFinal(ctx context.Context, n *node, c *change) {
	c.final = c.head - x.finality()
	if x.Finality != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, headTimeout)
	defer cancel()
	named, err := n.header(ctx, int64(rpc.FinalizedBlockNumber))
	switch {
	case err == nil:
		c.cursor.Tagged, c.tagged, c.final = true, named, max(int64(named.Number), c.head-maxFinality)
	case c.cursor.Tagged || !lacksTag(err):
		c.final = c.head - maxFinality
	}
}

// lacksTag reports whether a node answered that it names no finalized block. Nodes say
// so with null, or with any error, some under a status of 500.
func lacksTag(err error) bool {
	reply, _ := errors.AsType[rpc.HTTPError](err)
	return unavailable(err) || reply.StatusCode == http.StatusInternalServerError
}

// finality is the count of blocks after which one is final, if no node says.
func (c *Config) finality() int64 {
	if c.Finality == nil {
		return defaultFinality
	}
	return *c.Finality
}
