package market

import (
	"encoding/json"
	"slices"

	"leaderboard/internal/domain/event"
)

// Status is where a market stands. It describes the market, and stops no trade.
type Status string

// The statuses.
const (
	Open    Status = "OPEN"
	Closed  Status = "CLOSED"
	Settled Status = "SETTLED"
)

// Statuses lists them all.
var Statuses = [...]Status{Open, Closed, Settled}

// Market is what the log says of one market. One that a Book holds never changes.
type Market struct {
	Name string
	// Trades and Traders count the live trades, and the members who have any.
	Trades, Traders int

	number uint32
	// cards holds the live events of type "market", oldest first. It is replaced, never changed.
	cards []*event.Event
	// settlement is nil unless one is live.
	settlement *event.Event
	outcomes   []outcome
	// The volume is volumeLimits × event.MaxAmount + volumeRest.
	volumeLimits int
	volumeRest   event.Amount
	// positions is only appended to, so snapshots share its memory.
	positions []positionKey
}

// outcome is the figures of an outcome that has been traded or has a payout.
type outcome struct {
	*Asset
	trades int
	// last is the latest trade, and payout the settlement's fill. Either may be nil.
	last, payout *Fill
}

func cardOf(e *event.Event) event.MarketCard {
	card, _ := e.Body.(event.MarketCard)
	return card
}

func termsOf(settlement *event.Event) event.SettlementTerms {
	terms, _ := settlement.Body.(event.SettlementTerms)
	return terms
}

// placeOf returns where a market event is, or belongs, among the cards.
func (m *Market) placeOf(e *event.Event) int {
	place, _ := slices.BinarySearchFunc(m.cards, &Stamp{e.At, cardOf(e).Order, e.ID}, func(card *event.Event, wanted *Stamp) int {
		return (&Stamp{card.At, cardOf(card).Order, card.ID}).compare(wanted)
	})
	return place
}

// latest returns the last of some cards that says something, or else the zero card.
func latest(cards []*event.Event, says func(event.MarketCard) bool) event.MarketCard {
	for _, e := range slices.Backward(cards) {
		if says(cardOf(e)) {
			return cardOf(e)
		}
	}
	return event.MarketCard{}
}

func listedIn(cards []*event.Event) []string {
	return latest(cards, func(card event.MarketCard) bool { return card.Outcomes != nil }).Outcomes
}

// exists is false for a market that only retracted events have named.
func (m *Market) exists() bool {
	return m != nil && (len(m.cards) > 0 || m.settlement != nil || m.Trades > 0)
}

// Status is Open for a market that only trades have named.
func (m *Market) Status() Status {
	switch {
	case m.settlement != nil:
		return Settled
	case len(m.cards) > 0 && cardOf(m.cards[len(m.cards)-1]).Closed:
		return Closed
	}
	return Open
}

// Title may be empty.
func (m *Market) Title() event.Texts {
	return latest(m.cards, func(card event.MarketCard) bool { return card.Title != "" }).Title
}

// Outcomes returns those that the market lists, and then any others that are traded, by name.
func (m *Market) Outcomes() []string {
	listed := listedIn(m.cards)
	names := append([]string{}, listed...)
	for _, o := range m.outcomes {
		if o.trades > 0 && !slices.Contains(listed, o.Outcome) {
			names = append(names, o.Outcome)
		}
	}
	slices.Sort(names[len(listed):])
	return names
}

// LastPrices returns, by outcome, what one unit cost in its latest trade.
func (m *Market) LastPrices() map[string]json.Number {
	prices := map[string]json.Number{}
	for _, o := range m.outcomes {
		if o.last != nil {
			prices[o.Outcome] = event.UnitPrice(o.last.Cash, o.last.Quantity)
		}
	}
	return prices
}

// Settlement returns the live settlement's time and payouts. There are none until it is Settled.
func (m *Market) Settlement() (at event.Instant, payouts []event.Payout) {
	if m.settlement == nil {
		return 0, nil
	}
	return m.settlement.At, termsOf(m.settlement).Payouts
}

// Volume is the cash of all live trades, which can pass what an Amount holds.
func (m *Market) Volume() json.Number {
	var total event.Total
	total.Add(event.MaxAmount, m.volumeLimits)
	total.Add(m.volumeRest, 1)
	return total.Number()
}

// addVolume takes cash that may be negative.
func (m *Market) addVolume(cash event.Amount) {
	switch {
	case cash > event.MaxAmount-m.volumeRest:
		m.volumeLimits, cash = m.volumeLimits+1, cash-event.MaxAmount
	case cash < -m.volumeRest:
		m.volumeLimits, cash = m.volumeLimits-1, cash+event.MaxAmount
	}
	m.volumeRest += cash
}

// find returns an outcome, or nil.
func (m *Market) find(name string) *outcome {
	for i := range m.outcomes {
		if m.outcomes[i].Outcome == name {
			return &m.outcomes[i]
		}
	}
	return nil
}

// Contradicts reports whether a card would change the market, and names the latest
// market event. m may be nil.
func (m *Market) Contradicts(card event.MarketCard) (at event.Instant, eventID string, differs bool) {
	if m == nil || len(m.cards) == 0 {
		return 0, "", false
	}
	last := m.cards[len(m.cards)-1]
	return last.At, last.ID, card.Closed != cardOf(last).Closed ||
		card.Title != "" && card.Title != m.Title() ||
		len(card.Outcomes) > 0 && !slices.Equal(card.Outcomes, listedIn(m.cards))
}
