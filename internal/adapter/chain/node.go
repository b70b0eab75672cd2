package chain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"net/http"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/ethclient"
	"github.com/ethereum/go-ethereum/rpc"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/fault"
)

const (
	callTimeout = 20 * time.Second
	// headTimeout is short, since a silent node holds up the others for that long.
	headTimeout = 3 * time.Second
	minBackoff  = 50 * time.Millisecond
	maxBackoff  = 15 * time.Second
	// After downAfter failures in a row, a node counts as down until it answers.
	downAfter = 3
)

// errInconsistent says that a node's answers contradict each other: its chain changed
// between them, or they came from machines at different heights.
var errInconsistent = errors.New("the node's chain changed while it was being read")

// wrongChainError says that a node is on another chain than its entry's.
type wrongChainError struct {
	served     *big.Int
	configured int64
}

func (e wrongChainError) describe() string {
	return fmt.Sprintf("serves chain %s, and chainId is %d", e.served, e.configured)
}

func (e wrongChainError) Error() string { return "it " + e.describe() }

// node is one of the URLs.
type node struct {
	// name stands for the URL in logs, since that often holds a key.
	name   string
	client *ethclient.Client
	// checked says that it was on the right chain, and has not failed since.
	checked bool
	// failures counts those in a row; the node is not called before retryAt.
	failures  int
	retryAt   time.Time
	lastError error
	// longestReply is the most logs that it has given at once, and truncatedAt the
	// length of the last reply that was found truncated, or 0.
	longestReply, truncatedAt int
}

// recordResult backs off from a node that has failed, for longer if it was slow to fail.
func (n *node) recordResult(err error, took time.Duration) {
	if err == nil {
		n.failures = 0
		return
	}
	n.failures, n.checked, n.lastError = n.failures+1, false, err
	n.retryAt = time.Now().Add(min(maxBackoff, max(5*took, minBackoff<<min(n.failures, 10))))
}

// retryRateLimited repeats one call that met a rate limit, so that the calls made before
// it are not wasted.
func retryRateLimited[T any](ctx context.Context, attempt func() (T, error)) (T, error) {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier = 100*time.Millisecond, 2
	return backoff.Retry(ctx, func() (T, error) {
		result, err := attempt()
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
	return n, n.wrapError(err)
}

// wrapError names the node, and takes its URL out of the error.
func (n *node) wrapError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", n.name, fault.WithoutURL(err))
}

// rateLimited tells a rate limit from a refusal of a request's size.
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
	// Bloom is hex, and missing or zero on some chains.
	Bloom string `json:"logsBloom"`
}

func (h header) block() store.Block {
	return store.Block{Number: int64(h.Number), Time: int64(h.Time), Hash: h.Hash.Bytes()}
}

// call returns errInconsistent if the node answers null.
func call[T any](ctx context.Context, n *node, method string, args ...any) (value T, err error) {
	result, err := retryRateLimited(ctx, func() (result *T, err error) {
		err = n.client.Client().CallContext(ctx, &result, method, args...)
		return result, err
	})
	if err != nil || result == nil {
		return value, cmp.Or(err, errInconsistent)
	}
	return *result, nil
}

func (n *node) header(ctx context.Context, number int64) (header, error) {
	return call[header](ctx, n, "eth_getBlockByNumber", rpc.BlockNumber(number), false)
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
			return header{}, wrongChainError{id, chainID}
		}
		n.checked = true
	}
	return n.header(ctx, int64(rpc.LatestBlockNumber))
}

// callEach makes a call for each key, a few at a time, and keeps their order.
func callEach[K, T any](ctx context.Context, keys []K, ask func(context.Context, K) (T, error)) ([]T, error) {
	found := make([]T, len(keys))
	calls, ctx := supervise.WithContext(ctx)
	calls.SetLimit(4)
	for i, key := range keys {
		calls.Go(func() (err error) { found[i], err = ask(ctx, key); return err })
	}
	return found, calls.Wait()
}
