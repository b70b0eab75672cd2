package market

import (
	"cmp"
	"slices"
	"strings"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Batch holds the changes that some events make to a Book, and leaves the Book alone until
// Commit. However many of the events concern a position, its history is worked out once.
type Batch struct {
	book      *Book
	markets   map[string]*pendingMarket
	positions map[positionKey]*pendingPosition
	// changed holds positions in the order in which the batch first named them.
	changed []*pendingPosition
	// recent is the last trade's position, which is asked for several times in a row.
	recent *pendingPosition
}

type pendingMarket struct {
	Market
	// opened holds the positions that the Book lacks.
	opened []positionKey
}

type pendingPosition struct {
	position
	market         *pendingMarket
	hadTrades      bool
	added, removed []*Fill
}

// NewBatch makes room for about size events.
func (b *Book) NewBatch(size int) *Batch {
	return &Batch{book: b, markets: map[string]*pendingMarket{}, positions: make(map[positionKey]*pendingPosition, size)}
}

// Concerns reports whether e is a market, a trade or a settlement.
func Concerns(e *event.Event) bool {
	return e != nil && (e.Kind == event.Market || e.Kind == event.Trade || e.Kind == event.Settlement)
}

// ConcernsAny reports whether one of some entries adds or takes back such an event.
func ConcernsAny(entries []event.Event) bool {
	for i := range entries {
		if Concerns(&entries[i]) || Concerns(entries[i].Undoes) {
			return true
		}
	}
	return false
}

// Add takes in a market, a trade or a settlement. m is a trade's member.
func (b *Batch) Add(e *event.Event, m member.Number) {
	switch e.Kind {
	case event.Market:
		b.describe(e)
	case event.Trade:
		p := b.positionOf(e, m)
		p.added = append(p.added, p.count(e, 1))
	case event.Settlement:
		b.settle(e)
	}
}

// Remove takes back an event that has been added.
func (b *Batch) Remove(e *event.Event, m member.Number) {
	switch e.Kind {
	case event.Market:
		market := b.market(cardOf(e).Market)
		market.cards = slices.DeleteFunc(slices.Clone(market.cards), func(card *event.Event) bool { return card.ID == e.ID })
	case event.Trade:
		p := b.positionOf(e, m)
		p.removed = append(p.removed, p.count(e, -1))
	case event.Settlement:
		b.unsettle(b.market(termsOf(e).Market))
	}
}

func (b *Batch) unsettle(market *pendingMarket) {
	for _, p := range b.positionsIn(market) {
		if payout := p.outcome().payout; payout != nil {
			p.removed = append(p.removed, payout)
		}
	}
	market.settlement = nil
	for i := range market.outcomes {
		market.outcomes[i].payout = nil
	}
}

// count adds a trade to the totals, or with -1 takes it out, and returns its fill.
func (p *pendingPosition) count(trade *event.Event, times int) *Fill {
	terms, _ := trade.Body.(event.TradeTerms)
	p.trades += times
	p.outcome().trades += times
	p.market.Trades += times
	p.market.addVolume(trade.Amount * event.Amount(times))
	if !terms.Sells {
		p.bought += terms.Quantity * event.Amount(times)
	}
	stamp := Stamp{trade.At, terms.Order, strings.Clone(trade.ID)}
	return &Fill{Stamp: stamp, Asset: p.asset, Quantity: terms.Quantity, Cash: trade.Amount, Member: p.member, Sells: terms.Sells}
}

func (p *pendingPosition) outcome() *outcome { return p.market.find(p.asset.Outcome) }

func (b *Batch) describe(e *event.Event) {
	e = new(e.Detached())
	market := b.market(cardOf(e).Market)
	market.cards = slices.Insert(slices.Clip(market.cards), market.placeOf(e), e)
}

func (b *Batch) settle(e *event.Event) {
	e = new(e.Detached())
	market := b.market(termsOf(e).Market)
	positions := b.positionsIn(market)
	market.settlement = e
	for _, payout := range termsOf(e).Payouts {
		o := market.outcome(payout.Outcome)
		o.payout = &Fill{Stamp: Stamp{At: e.At, ID: e.ID}, Asset: o.Asset, Cash: payout.Amount, settles: true}
	}
	for _, p := range positions {
		if payout := p.outcome().payout; payout != nil {
			p.added = append(p.added, payout)
		}
	}
}

func (b *Batch) market(name string) *pendingMarket {
	if market := b.markets[name]; market != nil {
		return market
	}
	market := &pendingMarket{Market: *cmp.Or(b.book.stored(name), &Market{Name: strings.Clone(name)})}
	market.outcomes = slices.Clone(market.outcomes)
	b.markets[market.Name] = market
	return market
}

// outcome adds the outcome if it is new. The result lasts until the next call.
func (m *pendingMarket) outcome(name string) *outcome {
	if o := m.find(name); o != nil {
		return o
	}
	m.outcomes = append(m.outcomes, outcome{Asset: &Asset{m.Name, strings.Clone(name), event.TradeTags(m.Name, name)}})
	return &m.outcomes[len(m.outcomes)-1]
}

func (b *Batch) positionOf(trade *event.Event, m member.Number) *pendingPosition {
	if p := b.recent; p == nil || p.member != m || p.asset.tags != trade.Tags {
		market := b.market(trade.Tags.Get(event.MarketTag))
		b.recent = b.position(market, positionKey{m, market.outcome(trade.Tags.Get(event.OutcomeTag)).Asset})
	}
	return b.recent
}

// position opens the position if it is new. In a settled market it starts with the settlement.
func (b *Batch) position(market *pendingMarket, key positionKey) *pendingPosition {
	if p := b.positions[key]; p != nil {
		return p
	}
	p, stored := &pendingPosition{market: market}, false
	if !b.book.isEmpty() {
		p.position, stored = b.book.positions.Get(position{positionKey: key})
	}
	p.positionKey, p.hadTrades = key, p.trades > 0
	if !stored {
		market.opened = append(market.opened, key)
		if payout := p.outcome().payout; payout != nil {
			p.added = append(p.added, payout)
		}
	}
	b.positions[key], b.changed = p, append(b.changed, p)
	return p
}

// positionsIn returns a market's positions, in an order that every instance agrees on.
func (b *Batch) positionsIn(market *pendingMarket) []*pendingPosition {
	keys := slices.Concat(market.positions, market.opened)
	slices.SortFunc(keys, func(a, b positionKey) int {
		return cmp.Or(cmp.Compare(a.member, b.member), cmp.Compare(a.asset.Outcome, b.asset.Outcome))
	})
	positions := make([]*pendingPosition, len(keys))
	for i, key := range keys {
		positions[i] = b.position(market, key)
	}
	return positions
}
