package chain

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum"
	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"leaderboard/internal/app/store"
)

// errTruncated says that a node left logs out of a reply and reported no error.
var errTruncated = errors.New("the node left logs out of its reply to eth_getLogs")

// logFilter matches a log that has one of the addresses and one of the topics.
type logFilter struct {
	addresses []common.Address
	topics    []common.Hash
}

func (c *Config) logFilter() (f logFilter) {
	for s := range c.rules {
		if !slices.Contains(f.addresses, s.address) {
			f.addresses = append(f.addresses, s.address)
		}
		if !slices.Contains(f.topics, s.topic) {
			f.topics = append(f.topics, s.topic)
		}
	}
	return f
}

func (f logFilter) matches(l types.Log) bool {
	return len(l.Topics) > 0 && slices.Contains(f.addresses, l.Address) && slices.Contains(f.topics, l.Topics[0])
}

// mayMatch reports whether a block's bloom filter allows a matching log.
func (f logFilter) mayMatch(h header) bool {
	bits := common.FromHex(h.Bloom)
	if len(bits) != types.BloomByteLength {
		return false
	}
	bloom := types.BytesToBloom(bits)
	return slices.ContainsFunc(f.addresses, func(a common.Address) bool { return bloom.Test(a[:]) }) &&
		slices.ContainsFunc(f.topics, func(t common.Hash) bool { return bloom.Test(t[:]) })
}

// logReply is an answer to eth_getLogs.
type logReply struct {
	// logs are in chain order, each once.
	logs []types.Log
	// length counts repeats too, as a node's limit would.
	length int
}

// logs returns all of a range's logs, in order. After an error, a shorter range
// may succeed. Their Time is 0 if the node does not give it.
func (n *node) logs(ctx context.Context, f logFilter, from, to int64) ([]store.ChainLog, error) {
	reply, err := n.getLogs(ctx, f, from, to)
	if from == to && refused(err) {
		// One block may hold more logs than the node will list.
		logs, receiptsErr := n.receiptLogs(ctx, f, from)
		if receiptsErr == nil {
			return asStored(logs), nil
		}
	}
	if err != nil || len(reply.logs) == 0 {
		return nil, err
	}
	first, last := int64(reply.logs[0].BlockNumber), int64(reply.logs[len(reply.logs)-1].BlockNumber)
	if first < last {
		// Each half has some of the reply's logs, so each has room for more.
		middle := min(int64(reply.logs[len(reply.logs)/2].BlockNumber), last-1)
		return asStored(reply.logs), n.checkParts(ctx, f, reply, len(reply.logs), [2]int64{from, middle}, [2]int64{middle + 1, to})
	}
	if err := n.checkParts(ctx, f, reply, 0, [2]int64{from, first - 1}, [2]int64{last + 1, to}); err != nil {
		return nil, err
	}
	logs, err := n.wholeBlock(ctx, f, first, reply)
	return asStored(logs), err
}

// checkParts checks a reply by asking for parts of its range, which should hold
// count logs together. It returns errTruncated if they hold more.
func (n *node) checkParts(ctx context.Context, f logFilter, reply logReply, count int, parts ...[2]int64) error {
	for _, part := range parts {
		if part[0] > part[1] {
			continue
		}
		found, err := n.getLogs(ctx, f, part[0], part[1])
		if err != nil {
			return err
		}
		count -= len(found.logs)
	}
	switch {
	case count < 0:
		n.truncatedAt = reply.length
		return errTruncated
	case count > 0:
		return errInconsistent
	}
	return nil
}

// wholeBlock completes a reply whose logs are all of one block. A block cannot
// be asked for in parts, so a reply that may be at the node's limit is compared
// with the block's receipts.
func (n *node) wholeBlock(ctx context.Context, f logFilter, number int64, reply logReply) ([]types.Log, error) {
	if reply.length < n.longestReply && reply.length != n.truncatedAt {
		return reply.logs, nil
	}
	logs, err := n.receiptLogs(ctx, f, number)
	switch {
	case err != nil && !unavailable(err):
		return nil, err
	case len(logs) > len(reply.logs):
		n.truncatedAt = reply.length
		return logs, nil
	case len(logs) < len(reply.logs) && (reply.length == n.truncatedAt || reply.length%100 == 0):
		// The receipts are missing, and the length is a known limit or a likely one.
		return nil, fmt.Errorf("it lists %d logs for block %d, which may be its limit, and lacks the block's receipts to check that; add a node that has them", reply.length, number)
	}
	return reply.logs, nil
}

// confirmEmpty asks again about each block that has none of logs, though its
// bloom filter allows some. It asks by hash: a machine that has yet to see a block
// refuses its hash, where it may answer for its number with an empty list.
func (n *node) confirmEmpty(ctx context.Context, f logFilter, headers []header, logs []store.ChainLog) error {
	unconfirmed := slices.DeleteFunc(slices.Clone(headers), func(h header) bool {
		_, listed := slices.BinarySearchFunc(logs, int64(h.Number), func(l store.ChainLog, number int64) int { return cmp.Compare(l.Number, number) })
		return listed || !f.mayMatch(h)
	})
	_, err := callEach(ctx, unconfirmed, func(ctx context.Context, h header) ([]types.Log, error) {
		found, err := n.filterLogs(ctx, f, ethereum.FilterQuery{BlockHash: &h.Hash})
		if refused(err) {
			found, err = n.receiptLogs(ctx, f, int64(h.Number))
		}
		if len(found) > 0 {
			err = errTruncated
		}
		return found, err
	})
	return err
}

// filterLogs asks for the filter's logs in the blocks that query names.
func (n *node) filterLogs(ctx context.Context, f logFilter, query ethereum.FilterQuery) ([]types.Log, error) {
	query.Addresses, query.Topics = f.addresses, [][]common.Hash{f.topics}
	return retryRateLimited(ctx, func() ([]types.Log, error) { return n.client.FilterLogs(ctx, query) })
}

func (n *node) getLogs(ctx context.Context, f logFilter, from, to int64) (logReply, error) {
	found, err := n.filterLogs(ctx, f, ethereum.FilterQuery{FromBlock: big.NewInt(from), ToBlock: big.NewInt(to)})
	if err != nil {
		return logReply{}, err
	}
	n.longestReply = max(n.longestReply, len(found))
	logs, err := inChainOrder(found, from, to)
	return logReply{logs, len(found)}, err
}

// inChainOrder sorts logs and drops repeats. It returns errInconsistent unless they
// are of one chain and within the range.
func inChainOrder(logs []types.Log, from, to int64) ([]types.Log, error) {
	slices.SortFunc(logs, compareLogs)
	for i, l := range logs {
		otherFork := i > 0 && logs[i-1].BlockNumber == l.BlockNumber && logs[i-1].BlockHash != l.BlockHash
		if otherFork || l.Removed || int64(l.BlockNumber) < from || int64(l.BlockNumber) > to {
			return nil, errInconsistent
		}
	}
	return slices.CompactFunc(logs, func(a, b types.Log) bool { return compareLogs(a, b) == 0 }), nil
}

// compareLogs does not rely on logIndex alone, which some nodes count within
// each transaction. Logs are equal only if their content is too.
func compareLogs(a, b types.Log) int {
	if order := cmp.Or(cmp.Compare(a.BlockNumber, b.BlockNumber), cmp.Compare(a.TxIndex, b.TxIndex), cmp.Compare(a.Index, b.Index)); order != 0 {
		return order
	}
	return cmp.Or(a.TxHash.Cmp(b.TxHash), a.Address.Cmp(b.Address), slices.CompareFunc(a.Topics, b.Topics, common.Hash.Cmp), bytes.Compare(a.Data, b.Data))
}

// asStored takes logs in chain order. Each keeps the node's logIndex, unless that
// is no higher than the one before it in its block; it then takes the next.
func asStored(logs []types.Log) []store.ChainLog {
	stored := make([]store.ChainLog, len(logs))
	for i, l := range logs {
		index := int64(l.Index)
		if i > 0 && logs[i-1].BlockNumber == l.BlockNumber {
			index = max(index, stored[i-1].Index+1)
		}
		topics := make([]byte, 0, len(l.Topics)*common.HashLength)
		for _, topic := range l.Topics {
			topics = append(topics, topic[:]...)
		}
		stored[i] = store.ChainLog{
			Block: store.Block{Number: int64(l.BlockNumber), Time: int64(l.BlockTimestamp), Hash: l.BlockHash.Bytes()},
			Index: index, TxHash: l.TxHash.Bytes(), Address: l.Address.Bytes(), Topics: topics, Data: l.Data,
		}
	}
	return stored
}
