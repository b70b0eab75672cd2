package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/ethereum/go-ethereum"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/rpc"
	"golang.org/x/sync/errgroup"

	"leaderboard/internal/app/store"
)

const (
	callTimeout = 20 * time.Second
	// headTimeout is short, since a silent node holds up the others for that long.
	headTimeout = 3 * time.Second
	maxRest     = 15 * time.Second
	// A node is given up on, until it answers again, after goneAfter failures in a row.
	goneAfter = 3
)

// errUnsettled says that a node's answers do not fit together: its chain changed
// between them, or they came from machines at different heights.
var errUnsettled = errors.New("the node's chain changed while it was being read")

// node is one of the URLs.
type node struct {
	// name stands for the URL in logs, since that often holds a key.
	name   string
	client *ethclient.Client
	// checked says that it was on the right chain, and has not failed since.
	checked bool
	// failures counts those in a row; the node is left alone until restsUntil.
	failures   int
	restsUntil time.Time
}

// note rests a node that has failed, for longer if it was slow about it.
func (n *node) note(err error, took time.Duration) {
	if err == nil {
		n.failures = 0
		return
	}
	n.failures, n.checked = n.failures+1, false
	n.restsUntil = time.Now().Add(min(maxRest, max(5*took, 50*time.Millisecond<<min(n.failures, 10))))
}

// politely repeats one call that met a rate limit, so that the calls made before
// it are not wasted.
func politely[T *header | []types.Log](ctx context.Context, call func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 100*time.Millisecond, 2
	return backoff.Retry(ctx, func() (T, error) {
		result, err := call()
		if err != nil && !rateLimited(err) {
			err = backoff.Permanent(err)
		}
		return result, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(7))
}

func newNode(i int, address string) (*node, error) {
	n := &node{name: fmt.Sprintf("rpcUrls[%d]", i)}
	// Over HTTP, dialling sends nothing.
	client, err := rpc.DialOptions(context.Background(), address, rpc.WithHTTPClient(&http.Client{Timeout: callTimeout}))
	n.client = ethclient.NewClient(client)
	return n, n.blame(err)
}

// blame names the node, and takes its URL out of the error.
func (n *node) blame(err error) error {
	if err == nil {
		return nil
	}
	if transport, ok := errors.AsType[*url.Error](err); ok {
		err = transport.Err
	}
	return fmt.Errorf("%s: %w", n.name, err)
}

// rateLimited tells a plea to slow down from a refusal of a request's size.
// Providers agree on no code for either.
func rateLimited(err error) bool {
	refusal, _ := errors.AsType[rpc.HTTPError](err)
	text := strings.ToLower(err.Error())
	return refusal.StatusCode == http.StatusTooManyRequests || strings.Contains(text, "rate limit") || strings.Contains(text, "too many requests")
}

// header is the part of a block that every EVM chain has. The hash is taken as
// given, since chains compute it differently.
type header struct {
	Number     hexutil.Uint64 `json:"number"`
	Time       hexutil.Uint64 `json:"timestamp"`
	Hash       common.Hash    `json:"hash"`
	ParentHash common.Hash    `json:"parentHash"`
}

func (h header) block() store.Block {
	return store.Block{Number: int64(h.Number), Time: int64(h.Time), Hash: h.Hash.Bytes()}
}

func (n *node) header(ctx context.Context, number int64) (header, error) {
	h, err := politely(ctx, func() (h *header, err error) {
		err = n.client.Client().CallContext(ctx, &h, "eth_getBlockByNumber", rpc.BlockNumber(number), false)
		return h, err
	})
	if err != nil || h == nil {
		return header{}, cmp.Or(err, errUnsettled)
	}
	return *h, nil
}

// head returns the latest block of a node that is on the right chain.
func (n *node) head(ctx context.Context, chainID int64) (header, error) {
	ctx, cancel := context.WithTimeout(ctx, headTimeout)
	defer cancel()
	if !n.checked {
		id, err := n.client.ChainID(ctx)
		if err != nil {
			return header{}, err
		}
		if id.Cmp(big.NewInt(chainID)) != 0 {
			return header{}, fmt.Errorf("it serves chain %s, and chainId is %d", id, chainID)
		}
		n.checked = true
	}
	return n.header(ctx, int64(rpc.LatestBlockNumber))
}

func (n *node) headers(ctx context.Context, numbers []int64) ([]header, error) {
	found := make([]header, len(numbers))
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(4)
	for i, number := range numbers {
		calls.Go(func() (err error) { found[i], err = n.header(ctx, number); return err })
	}
	return found, calls.Wait()
}

// logs returns the rules' logs in a range, in order. Their Time is 0 if the node
// does not give it.
func (n *node) logs(ctx context.Context, c *Config, from, to int64) (logs []store.ChainLog, err error) {
	filter := ethereum.FilterQuery{FromBlock: big.NewInt(from), ToBlock: big.NewInt(to), Topics: [][]common.Hash{nil}}
	for s := range c.rules {
		if !slices.Contains(filter.Addresses, s.address) {
			filter.Addresses = append(filter.Addresses, s.address)
		}
		if !slices.Contains(filter.Topics[0], s.topic) {
			filter.Topics[0] = append(filter.Topics[0], s.topic)
		}
	}
	found, err := politely(ctx, func() ([]types.Log, error) { return n.client.FilterLogs(ctx, filter) })
	for _, l := range found {
		if l.Removed || int64(l.BlockNumber) < from || int64(l.BlockNumber) > to {
			return nil, errUnsettled
		}
		topics := make([]byte, 0, len(l.Topics)*common.HashLength)
		for _, topic := range l.Topics {
			topics = append(topics, topic[:]...)
		}
		logs = append(logs, store.ChainLog{
			Block: store.Block{Number: int64(l.BlockNumber), Time: int64(l.BlockTimestamp), Hash: l.BlockHash.Bytes()},
			Index: int64(l.Index), TxHash: l.TxHash.Bytes(), Address: l.Address.Bytes(), Topics: topics, Data: l.Data,
		})
	}
	order := func(a, b store.ChainLog) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.Index, b.Index))
	}
	slices.SortFunc(logs, order)
	return slices.CompactFunc(logs, func(a, b store.ChainLog) bool { return order(a, b) == 0 }), err
}
