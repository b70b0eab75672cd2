package cli

import (
	"context"
	"math"
	"os"
	"time"

	"leaderboard/internal/adapter/chain"
)

type chainSettings struct {
	Config string `env:"CHAIN_CONFIG" name:"chain-config" placeholder:"FILE" help:"A JSON file that says which logs of an EVM chain to index."`
}

func (c *core) attachChain() error {
	if c.settings.Chain.Config == "" {
		return nil
	}
	indexer, err := c.newIndexer()
	if err != nil {
		return blame("CHAIN_CONFIG", err)
	}
	c.whenReady(func(ctx context.Context) error { indexer.Run(ctx); return nil })
	c.refresh.Sources, c.checks["chain"] = append(c.refresh.Sources, indexer), indexer.Check
	gauge := func(name, help string, read func(chain.Status) int64) {
		c.metrics.Gauge(name, help, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
			defer cancel()
			status, err := indexer.Status(ctx)
			if err != nil {
				return math.NaN()
			}
			return float64(read(status))
		})
	}
	gauge("chain_confirmed_block", "The last block whose logs count.", func(s chain.Status) int64 { return s.Confirmed })
	gauge("chain_finalized_block", "The last block that can no longer be undone.", func(s chain.Status) int64 { return s.Finalized })
	gauge("chain_halted", "1 once a reorganisation deeper than finality has stopped the source.", func(s chain.Status) int64 {
		if s.Halted {
			return 1
		}
		return 0
	})
	return nil
}

func (c *core) newIndexer() (*chain.Indexer, error) {
	data, err := os.ReadFile(c.settings.Chain.Config)
	if err != nil {
		return nil, err
	}
	config, err := chain.ParseConfig(data)
	if err != nil {
		return nil, err
	}
	return chain.NewIndexer(config, c.db, c.ingest, c.log)
}
