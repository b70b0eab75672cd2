package naive

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// MarketEvent marshals to a market, a trade, a settlement, or the retraction of one.
type MarketEvent struct {
	ID          string            `json:"id"`
	Type        string            `json:"type"`
	OccurredAt  time.Time         `json:"occurredAt"`
	TargetID    string            `json:"targetId,omitempty"`
	Market      string            `json:"market,omitempty"`
	Title       string            `json:"title,omitempty"`
	Outcomes    []string          `json:"outcomes,omitempty"`
	Status      string            `json:"status,omitempty"`
	UserID      string            `json:"userId,omitempty"`
	Outcome     string            `json:"outcome,omitempty"`
	Side        string            `json:"side,omitempty"`
	Quantity    Amount            `json:"quantity,omitempty"`
	Cash        *Amount           `json:"cash,omitempty"`
	Payouts     map[string]Amount `json:"payouts,omitempty"`
	ChainID     int               `json:"chainId,omitempty"`
	BlockNumber int               `json:"blockNumber,omitempty"`
	LogIndex    int               `json:"logIndex,omitempty"`
	Sequence    int               `json:"sequence,omitempty"`
}

// Markets is the market events that the service has accepted, in order of arrival.
type Markets []MarketEvent

// Add keeps e if the service should. It takes a known id for a true repeat.
func (ms *Markets) Add(e MarketEvent) Outcome {
	if slices.ContainsFunc(*ms, func(known MarketEvent) bool { return known.ID == e.ID }) {
		return Duplicate
	}
	with, settlements := append(slices.Clone(*ms), e), 0
	for _, other := range with.live() {
		if other.Type != "settlement" || other.Market != e.Market {
			continue
		}
		settlements++
		// Retracting a market event can bring back an unpaid outcome, which is not e's fault.
		unpaid := func(outcome string) bool {
			_, paid := other.Payouts[outcome]
			return !paid && (other.ID == e.ID || with.brings(e, outcome))
		}
		if settlements > 1 || slices.ContainsFunc(with.Market(e.Market).Outcomes, unpaid) {
			return Refused
		}
	}
	*ms = with
	return Accepted
}

// brings reports whether e is a live trade in an outcome, or the latest list of outcomes and has it.
func (ms Markets) brings(e MarketEvent, outcome string) (brings bool) {
	for _, other := range ms.live() {
		if other.ID == e.ID || e.Type == "market" && other.Market == e.Market && other.Outcomes != nil {
			brings = other.ID == e.ID && (e.Outcome == outcome || slices.Contains(e.Outcomes, outcome))
		}
	}
	return brings
}

// live returns the events that count, in the order in which they apply.
func (ms Markets) live() []MarketEvent {
	retracted := map[string]bool{}
	for _, e := range ms {
		retracted[e.TargetID] = true
	}
	live := slices.DeleteFunc(slices.Clone(ms), func(e MarketEvent) bool { return e.Type == "retraction" || retracted[e.ID] })
	last := map[string]int{"settlement": 1}
	slices.SortFunc(live, func(a, b MarketEvent) int {
		return cmp.Or(a.OccurredAt.Compare(b.OccurredAt), last[a.Type]-last[b.Type],
			a.ChainID-b.ChainID, a.BlockNumber-b.BlockNumber, a.LogIndex-b.LogIndex, a.Sequence-b.Sequence, cmp.Compare(a.ID, b.ID))
	})
	return live
}

// Market unmarshals from GET /markets/{market}. Market is empty if no live event names it.
type Market struct {
	Market, Title, Status   string
	Outcomes                []string
	LastPrices, Payouts     map[string]Amount
	Volume                  Amount
	TradeCount, TraderCount int
}

// Market works out one market's figures.
func (ms Markets) Market(name string) Market {
	m, traders := Market{Status: "OPEN", LastPrices: map[string]Amount{}}, map[string]bool{}
	for _, e := range ms.live() {
		if e.Market != name {
			continue
		}
		m.Market = name
		switch e.Type {
		case "market":
			m.Title, m.Status = cmp.Or(e.Title, m.Title), cmp.Or(e.Status, "OPEN")
			if e.Outcomes != nil {
				m.Outcomes = slices.Clone(e.Outcomes)
			}
		case "trade":
			m.LastPrices[e.Outcome], traders[e.UserID] = e.Cash.scaled(Unit, e.Quantity), true
			m.Volume, m.TradeCount, m.TraderCount = m.Volume+*e.Cash, m.TradeCount+1, len(traders)
		default:
			m.Payouts = e.Payouts
		}
	}
	for _, traded := range slices.Sorted(maps.Keys(m.LastPrices)) {
		if !slices.Contains(m.Outcomes, traded) {
			m.Outcomes = append(m.Outcomes, traded)
		}
	}
	if m.Payouts != nil {
		m.Status = "SETTLED"
	}
	return m
}

// Trades returns a market's live trades, newest first.
func (ms Markets) Trades(market string) []MarketEvent {
	trades := slices.DeleteFunc(ms.live(), func(e MarketEvent) bool { return e.Type != "trade" || e.Market != market })
	slices.Reverse(trades)
	return trades
}

// Position unmarshals from an item of GET /my-positions.
type Position struct {
	Market, Outcome                string
	Quantity, Cost, RealizedProfit Amount
}

// Positions returns each member's positions by market and outcome, and the scores in
// trade.volume and trade.profit.
func (ms Markets) Positions() (byMember map[string][]Position, scores []Event) {
	held := map[[3]string]*Position{}
	score := func(metric, id string, at time.Time, key [3]string, amount Amount) {
		tags := map[string]string{"market": key[1], "outcome": key[2]}
		scores = append(scores, Event{ID: id, Type: "score", OccurredAt: at, UserID: key[0], Metric: metric, Amount: &amount, Tags: tags})
	}
	sell := func(by MarketEvent, key [3]string, quantity, cash Amount) {
		if p := held[key]; quantity > 0 {
			cost := p.Cost.scaled(quantity, p.Quantity)
			p.Quantity, p.Cost, p.RealizedProfit = p.Quantity-quantity, p.Cost-cost, p.RealizedProfit+cash-cost
			score("trade.profit", by.ID+" "+key[2], by.OccurredAt, key, cash-cost)
		}
	}
	for _, e := range ms.live() {
		if e.Type == "trade" {
			key := [3]string{e.UserID, e.Market, e.Outcome}
			held[key] = cmp.Or(held[key], &Position{Market: e.Market, Outcome: e.Outcome})
			score("trade.volume", e.ID, e.OccurredAt, key, *e.Cash)
			if p := held[key]; e.Side == "buy" {
				p.Quantity, p.Cost = p.Quantity+e.Quantity, p.Cost+*e.Cash
			} else {
				sold := min(p.Quantity, e.Quantity)
				sell(e, key, sold, e.Cash.scaled(sold, e.Quantity))
			}
		}
		for key, p := range held {
			if e.Type == "settlement" && p.Market == e.Market {
				sell(e, key, p.Quantity, p.Quantity.scaled(e.Payouts[p.Outcome], Unit))
			}
		}
	}
	byMember = map[string][]Position{}
	for _, key := range slices.SortedFunc(maps.Keys(held), func(a, b [3]string) int { return slices.Compare(a[:], b[:]) }) {
		byMember[key[0]] = append(byMember[key[0]], *held[key])
	}
	return byMember, scores
}
