package community

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/market"
	"leaderboard/internal/domain/member"
)

// Markets returns the markets, their trades and the members' positions.
func (s *State) Markets() *market.Book { return &s.markets }

// applyToMarkets applies some entries whose members are enrolled. Their scores are
// entries of their own, so it adds nothing to the journal.
func (w *Writer) applyToMarkets(entries []event.Event) {
	batch := w.markets.NewBatch(len(entries))
	var bounds []market.ProfitBound
	count := func(e *event.Event, m member.Number, times event.Amount) {
		bounds = batch.AppendBounds(bounds[:0], e, m)
		for _, bound := range bounds {
			w.volumes.add(event.TradeProfit, bound.Member, bound.Amount*times)
		}
	}
	for i := range entries {
		switch e := &entries[i]; {
		case market.Concerns(e.Undoes):
			m := w.members.Find(e.Undoes.User)
			batch.Remove(e.Undoes, m)
			count(e.Undoes, m, -1)
		case market.Concerns(e) && !e.Void:
			m := w.members.Find(e.User)
			count(e, m, 1)
			batch.Add(e, m)
		}
	}
	batch.Commit()
}

// Entries ends the batch, and returns what to append: the accepted events, and then the
// changes in profit that they cause.
func (a *Admission) Entries() []event.Event {
	if a.markets == nil {
		return a.Accepted
	}
	return a.markets.AppendProfits(a.Accepted, a.memberID)
}

func (a *Admission) pendingMarkets() *market.Batch {
	if a.markets == nil {
		a.markets = a.state.markets.NewBatch(cap(a.Accepted))
	}
	return a.markets
}

// trader returns a trade's member, or 0 for another event.
func (a *Admission) trader(e *event.Event) member.Number {
	if e.Kind != event.Trade {
		return 0
	}
	return a.number(e.User)
}

// addToMarkets admits a market, a trade or a settlement. A refusal changes nothing.
func (a *Admission) addToMarkets(e *event.Event) *fault.Error {
	batch, m := a.pendingMarkets(), a.trader(e)
	if refusal := batch.Check(e, m); refusal != nil {
		return refusal
	}
	if refusal := a.volumes.exchange(nil, e); refusal != nil {
		return errTradeLimit
	}
	bounds := batch.AppendBounds(make([]market.ProfitBound, 0, 1), e, m)
	for i, bound := range bounds {
		if refusal := a.volumes.exchange(nil, new(a.asScore(bound))); refusal != nil {
			a.giveBack(e, bounds[:i])
			return errTradeLimit
		}
	}
	batch.Add(e, m)
	return nil
}

var errTradeLimit = fault.New(fault.Conflict, "amount_limit",
	"the lifetime sum of cash and payouts would pass 900000000000000, for one member, or for all members in a metric that a team or group adds up")

// removeFromMarkets admits the retraction of a market, a trade or a settlement.
func (a *Admission) removeFromMarkets(undone *event.Event) {
	batch, m := a.pendingMarkets(), a.trader(undone)
	batch.Remove(undone, m)
	a.giveBack(undone, batch.AppendBounds(nil, undone, m))
}

// giveBack returns what an event took of the lifetime limits.
func (a *Admission) giveBack(e *event.Event, bounds []market.ProfitBound) {
	a.volumes.add(e, -e.Amount)
	for _, bound := range bounds {
		a.volumes.add(new(a.asScore(bound)), -bound.Amount)
	}
}

func (a *Admission) asScore(bound market.ProfitBound) event.Event {
	return event.Event{Kind: event.Realized, User: a.memberID(bound.Member), Metric: event.TradeProfit, Amount: bound.Amount}
}
