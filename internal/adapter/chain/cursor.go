package chain

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/app/store"
)

// cursor is how far the chain has been read. It commits with the events.
type cursor struct {
	// Next is the first block not yet read.
	Next int64 `json:"next"`
	// Finalized is the last block that cannot be undone, and FinalizedAt its time.
	Finalized   int64 `json:"finalized"`
	FinalizedAt int64 `json:"finalizedAt"`
	// Generation counts the steps committed.
	Generation int64 `json:"generation"`
	// Tagged says that a node has named a finalized block.
	Tagged bool `json:"tagged,omitempty"`
	// Halted says that the chain has changed below Finalized.
	Halted bool `json:"halted,omitempty"`
	// Abandoned says that logs from Next on may be of a fork that the chain has left.
	Abandoned bool `json:"abandoned,omitempty"`

	// The configuration under which the stored logs were fetched and decoded.
	StartBlock int64    `json:"startBlock"`
	Finality   int64    `json:"finality"`
	Sources    []string `json:"sources"`
	Rules      string   `json:"rules"`
	// Passes is retractingPass, decodingPass or 0. The first has the blocks before PassBefore
	// left, or all if that is 0, and the second has got to PassNext.
	Passes     int   `json:"passes,omitempty"`
	PassNext   int64 `json:"passNext,omitempty"`
	PassBefore int64 `json:"passBefore,omitempty"`

	// stored is the text that this was read from.
	stored string
}

var errCursorMoved = errors.New("the chain's cursor has changed in the database")

func (c *Config) cursorName() string { return "chain:" + strconv.FormatInt(c.ChainID, 10) }

func (c *Config) loadCursor(ctx context.Context, cursors store.Cursors) (at cursor, err error) {
	at.stored, err = cursors.Get(ctx, c.cursorName())
	if err == nil && at.stored != "" {
		err = json.Unmarshal([]byte(at.stored), &at)
	}
	return at, err
}

// saveCursor fails if the database's cursor is not the one that at came from, as
// after a restore.
func (c *Config) saveCursor(ctx context.Context, cursors store.Cursors, at cursor) error {
	stored, err := cursors.Get(ctx, c.cursorName())
	if err != nil {
		return err
	}
	if stored != at.stored {
		return errCursorMoved
	}
	return cursors.Set(ctx, c.cursorName(), at.text())
}

func (at cursor) text() string {
	text, _ := json.Marshal(at) // numbers and strings cannot fail
	return string(text)
}

// reconfigure adapts a cursor to this configuration, and reports whether that
// changed it. After a change of rules, the stored logs are decoded again. The chain
// is read again only for logs never fetched, or when a new finality lifts a halt.
func (c *Config) reconfigure(at cursor) (_ cursor, changed bool) {
	var sources []string
	for s := range c.rules {
		sources = append(sources, fmt.Sprintf("%x:%x", s.address, s.topic))
	}
	slices.Sort(sources)
	encoded, _ := json.Marshal(c.Logs) // strings and numbers cannot fail
	rules := fmt.Sprintf("%d:%x", c.StartBlock, xxhash.Sum64(encoded))
	if len(c.balanceDecimals) > 0 {
		rules += ":balances" // so that logs whose amounts were truncated one by one are decoded again
	}
	if c.MarketPrefix != nil {
		rules += ":prefix:" + *c.MarketPrefix
	}
	if rules == at.Rules && c.finality() == at.Finality {
		return at, false
	}
	unfetched := slices.ContainsFunc(sources, func(s string) bool { return !slices.Contains(at.Sources, s) })
	if unfetched || c.StartBlock < at.StartBlock || c.StartBlock > at.Next || at.Halted && c.finality() != at.Finality {
		at.Abandoned = at.Abandoned || at.Halted
		at.Next, at.Finalized, at.FinalizedAt, at.Halted = c.StartBlock, c.StartBlock-1, 0, false
	}
	if at.Rules != "" && at.Rules != rules {
		at.Passes, at.PassNext, at.PassBefore = retractingPass, 0, 0
	}
	at.StartBlock, at.Finality, at.Sources, at.Rules = c.StartBlock, c.finality(), sources, rules
	return at, true
}
