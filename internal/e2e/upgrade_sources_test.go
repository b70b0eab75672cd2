package e2e

import (
	"math/big"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/hexutil"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/rpc"
	"github.com/twmb/franz-go/pkg/kgo"
)

// fixtureHeight is the last block that a fixture's store has read.
const fixtureHeight = 6

// inbox starts a broker that holds the fixture's messages, and then more.
func (f fixture) inbox(t *testing.T, more ...string) *broker {
	var records []*kgo.Record
	for _, message := range append(f.Messages, more...) {
		records = append(records, &kgo.Record{Value: []byte(message), Timestamp: f.Began})
	}
	b := ownBroker(t)
	b.write(records...)
	return b
}

// chainConfig starts a node of the fixture's chain, and returns the path of a
// configuration that reads it.
func (f fixture) chainConfig(t *testing.T, height rpc.BlockNumber) string {
	node := rpc.NewServer()
	sure(0, node.RegisterName("eth", fixedChain{f.Began.Add(-time.Minute), height}))
	listener := httptest.NewServer(node)
	t.Cleanup(listener.Close)
	return chainConfig(t, "holders", `"finality":2`, []string{listener.URL})
}

// fixedChain is a node whose block n mints n coins, for account 1 if n is even
// and account 2 if it is odd. A store remembers blocks' hashes, and anvil's may
// differ from one version to the next.
type fixedChain struct {
	genesis time.Time
	height  rpc.BlockNumber
}

type fixedBlock struct {
	Number     hexutil.Uint64 `json:"number"`
	Timestamp  hexutil.Uint64 `json:"timestamp"`
	Hash       common.Hash    `json:"hash"`
	ParentHash common.Hash    `json:"parentHash"`
}

func fixedHash(of string, n rpc.BlockNumber) common.Hash {
	return crypto.Keccak256Hash([]byte(of), []byte{byte(n)})
}

func (fixedChain) ChainId() hexutil.Uint64       { return 31337 }
func (c fixedChain) BlockNumber() hexutil.Uint64 { return hexutil.Uint64(c.height) }

func (c fixedChain) GetBlockByNumber(n rpc.BlockNumber, _ bool) *fixedBlock {
	if n == rpc.LatestBlockNumber {
		n = c.height
	}
	if n > c.height {
		return nil
	}
	return &fixedBlock{hexutil.Uint64(n), hexutil.Uint64(c.genesis.Unix() + n.Int64()), fixedHash("block", n), fixedHash("block", n-1)}
}

func (c fixedChain) GetLogs(filter struct{ FromBlock, ToBlock rpc.BlockNumber }) []types.Log {
	logs := []types.Log{}
	for n := max(1, filter.FromBlock); n <= min(c.height, filter.ToBlock); n++ {
		logs = append(logs, types.Log{
			Address:     common.HexToAddress(coin),
			Topics:      []common.Hash{common.HexToHash(topicOf("Transfer(address,address,uint256)")), {}, common.HexToHash(account(int(1 + n%2)))},
			Data:        common.BigToHash(big.NewInt(n.Int64() * 1e18)).Bytes(),
			BlockNumber: uint64(n), BlockHash: fixedHash("block", n), TxHash: fixedHash("transaction", n),
		})
	}
	return logs
}
