package market

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/tidwall/btree"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Book holds every market, position and live trade. The zero Book is empty, and takes
// no memory until a Batch is committed to it.
type Book struct {
	markets   *btree.BTreeG[*Market]
	positions *btree.BTreeG[position]
	trades    *btree.BTreeG[tradeKey]
	// counts has the number of markets in each of Statuses.
	counts [len(Statuses)]int
}

type positionKey struct {
	member member.Number
	asset  *Asset
}

// position stays in the Book when its last trade is retracted, and is then not shown.
type position struct {
	positionKey
	history *block
	// bought adds up the quantities of its purchases, and so bounds what it ever holds.
	bought event.Amount
	trades int
}

// tradeKey repeats the trade's time, which spares most comparisons a look at the trade.
type tradeKey struct {
	market uint32
	at     event.Instant
	fill   *Fill
}

func (b *Book) allocate() {
	options := btree.Options{NoLocks: true}
	b.markets = btree.NewBTreeGOptions(func(a, b *Market) bool { return a.Name < b.Name }, options)
	b.positions = btree.NewBTreeGOptions(func(a, b position) bool {
		if a.member != b.member || a.asset == b.asset {
			return a.member < b.member
		}
		return cmp.Or(cmp.Compare(a.asset.Market, b.asset.Market), cmp.Compare(a.asset.Outcome, b.asset.Outcome)) < 0
	}, options)
	b.trades = btree.NewBTreeGOptions(func(a, b tradeKey) bool {
		switch {
		case a.market != b.market:
			return a.market < b.market
		case a.at != b.at:
			return a.at < b.at
		}
		return a.fill.compare(&b.fill.Stamp) < 0
	}, options)
}

func (b *Book) isEmpty() bool { return b.markets == nil }

// Snapshot returns a Book to read while b goes on. It copies nothing.
func (b *Book) Snapshot() Book {
	if b.isEmpty() {
		return Book{}
	}
	return Book{b.markets.Copy(), b.positions.Copy(), b.trades.Copy(), b.counts}
}

// stored returns a market, even one that no longer exists, or nil.
func (b *Book) stored(name string) *Market {
	if b.isEmpty() {
		return nil
	}
	m, _ := b.markets.Get(&Market{Name: name})
	return m
}

// Market returns a market that a live event names, or nil.
func (b *Book) Market(name string) *Market {
	if m := b.stored(name); m.exists() {
		return m
	}
	return nil
}

// Count is the number of markets that have a status, or of all if that is empty.
func (b *Book) Count(status Status) (count int) {
	for i, counted := range Statuses {
		if status == "" || status == counted {
			count += b.counts[i]
		}
	}
	return count
}

func (b *Book) count(m *Market, change int) {
	if m.exists() {
		b.counts[slices.Index(Statuses[:], m.Status())] += change
	}
}

// Markets yields, by name, the markets after a name.
func (b *Book) Markets(after string) iter.Seq[*Market] {
	return func(yield func(*Market) bool) {
		if !b.isEmpty() {
			b.markets.Ascend(&Market{Name: after}, func(m *Market) bool { return m.Name == after || !m.exists() || yield(m) })
		}
	}
}

// Trades yields a market's live trades, newest first: all, or those before a Stamp.
func (b *Book) Trades(m *Market, before *Stamp) iter.Seq[*Fill] {
	from := &Fill{Stamp: *cmp.Or(before, &Stamp{At: math.MaxInt64})}
	return func(yield func(*Fill) bool) {
		b.trades.Descend(tradeKey{m.number, from.At, from}, func(t tradeKey) bool {
			return t.market == m.number && (t.fill.Stamp == from.Stamp || yield(t.fill))
		})
	}
}

// Positions yields a member's positions after an asset, by market and outcome. Those
// that have been sold or settled are among them.
func (b *Book) Positions(m member.Number, after Asset) iter.Seq2[*Asset, Holding] {
	return func(yield func(*Asset, Holding) bool) {
		if b.isEmpty() {
			return
		}
		b.positions.Ascend(position{positionKey: positionKey{m, &after}}, func(p position) bool {
			skipped := p.trades == 0 || p.asset.Market == after.Market && p.asset.Outcome == after.Outcome
			return p.member == m && (skipped || yield(p.asset, p.history.holding()))
		})
	}
}

// hasTraded reports whether a member has a live trade in a market.
func (b *Book) hasTraded(m member.Number, market string) bool {
	for asset := range b.Positions(m, Asset{Market: market}) {
		return asset.Market == market
	}
	return false
}
