package chain

import (
	"context"
	"errors"
	"net/http"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/rpc"
)

// receipt is the part of a transaction's receipt that every EVM chain has.
type receipt struct {
	Logs []types.Log `json:"logs"`
}

// refused reports whether a node answered, and will not do what was asked.
func refused(err error) bool {
	_, answered := errors.AsType[rpc.Error](err)
	reply, overHTTP := errors.AsType[rpc.HTTPError](err)
	return (answered || overHTTP && reply.StatusCode < http.StatusInternalServerError) && !rateLimited(err)
}

// unavailable reports whether a node refused a call, or answered it with null.
func unavailable(err error) bool { return refused(err) || errors.Is(err, errInconsistent) }

// receiptLogs reads a block's logs from its receipts, to which a node's limit on
// eth_getLogs does not apply.
func (n *node) receiptLogs(ctx context.Context, f logFilter, number int64) (logs []types.Log, err error) {
	receipts, err := call[[]receipt](ctx, n, "eth_getBlockReceipts", rpc.BlockNumber(number))
	if unavailable(err) {
		receipts, err = n.transactionReceipts(ctx, number)
	}
	if err != nil {
		return nil, err
	}
	for _, r := range receipts {
		for _, l := range r.Logs {
			if f.matches(l) {
				logs = append(logs, l)
			}
		}
	}
	return inChainOrder(logs, number, number)
}

// transactionReceipts asks for a block's receipts one by one.
func (n *node) transactionReceipts(ctx context.Context, number int64) ([]receipt, error) {
	block, err := call[struct {
		Transactions []common.Hash `json:"transactions"`
	}](ctx, n, "eth_getBlockByNumber", rpc.BlockNumber(number), false)
	if err != nil {
		return nil, err
	}
	return callEach(ctx, block.Transactions, func(ctx context.Context, hash common.Hash) (receipt, error) {
		return call[receipt](ctx, n, "eth_getTransactionReceipt", hash)
	})
}
