package market

import (
	"fmt"
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
)

// Check refuses an event that cannot be added. m is a trade's member.
func (b *Batch) Check(e *event.Event, m member.Number) *fault.Error {
	switch e.Kind {
	case event.Trade:
		return b.positionOf(e, m).checkTrade(e)
	case event.Settlement:
		return b.market(termsOf(e).Market).checkSettlement(e)
	}
	market := b.market(cardOf(e).Market)
	if listedIn(market.cards[market.placeOf(e):]) != nil {
		return nil
	}
	return market.checkPaid("outcomes", cardOf(e).Outcomes...)
}

func (p *pendingPosition) checkTrade(e *event.Event) *fault.Error {
	if terms, _ := e.Body.(event.TradeTerms); !terms.Sells && terms.Quantity > event.MaxAmount-p.bought {
		return fault.New(fault.Conflict, "amount_limit", "quantity: the member's purchases of this outcome would pass 900000000000000")
	}
	if p.outcome().trades > 0 {
		return nil
	}
	if names := p.market.Outcomes(); len(names) >= event.MaxOutcomes && !slices.Contains(names, p.asset.Outcome) {
		return fault.New(fault.Conflict, "too_many_outcomes", fmt.Sprintf("outcome: a market has at most %d outcomes", event.MaxOutcomes))
	}
	return p.market.checkPaid("outcome", p.asset.Outcome)
}

// checkPaid refuses an outcome that the live settlement, if there is one, leaves out.
func (m *Market) checkPaid(field string, outcomes ...string) *fault.Error {
	for _, name := range outcomes {
		if m.settlement != nil && !pays(m.settlement, name) {
			return fault.New(fault.Conflict, "payout_missing",
				fmt.Sprintf("%s: the payouts of settlement %q leave out %q; if that is an outcome of the market, retract the settlement first", field, m.settlement.ID, name))
		}
	}
	return nil
}

func (m *Market) checkSettlement(e *event.Event) *fault.Error {
	if m.settlement != nil {
		return fault.New(fault.Conflict, "already_settled", fmt.Sprintf("market: %q is settled by event %q; retract that one first", m.Name, m.settlement.ID))
	}
	for _, name := range m.Outcomes() {
		if !pays(e, name) {
			return fault.New(fault.Conflict, "payout_missing", fmt.Sprintf("payouts: leave out %q, an outcome that the market lists or that has been traded", name))
		}
	}
	return nil
}

func pays(settlement *event.Event, outcome string) bool {
	return slices.ContainsFunc(termsOf(settlement).Payouts, func(p event.Payout) bool { return p.Outcome == outcome })
}

// ProfitBound is the most that an event can add to the absolute amounts of a member's
// profits, whatever other trades come or go: a trade's cash, and the payout on all that
// was bought. The lifetime limit counts these in place of the profits, so that no
// retraction can pass it. The Amount may be beyond event.MaxAmount.
type ProfitBound struct {
	Member member.Number
	Amount event.Amount
}

// AppendBounds appends the ProfitBounds of an event. Call it before Add, or after Remove.
func (b *Batch) AppendBounds(bounds []ProfitBound, e *event.Event, m member.Number) []ProfitBound {
	switch body := e.Body.(type) {
	case event.TradeTerms:
		p, paid := b.positionOf(e, m), event.Amount(0)
		if payout := p.outcome().payout; payout != nil && !body.Sells {
			paid = scale(p.bought+body.Quantity, payout.Cash, event.One)
			if paid != tooLarge {
				paid -= scale(p.bought, payout.Cash, event.One)
			}
		}
		return append(bounds, ProfitBound{m, e.Amount + min(paid, tooLarge-e.Amount)})
	case event.SettlementTerms:
		payouts := make(map[string]event.Amount, len(body.Payouts))
		for _, payout := range body.Payouts {
			payouts[payout.Outcome] = payout.Amount
		}
		for _, p := range b.positionsIn(b.market(body.Market)) {
			if paid := scale(p.bought, payouts[p.asset.Outcome], event.One); paid != 0 {
				bounds = append(bounds, ProfitBound{p.member, paid})
			}
		}
	}
	return bounds
}

// AppendProfits appends the entries that turn the Book's profits into the Batch's: each
// new or changed one, and the taking back of each that no longer holds.
func (b *Batch) AppendProfits(entries []event.Event, idOf func(member.Number) event.MemberID) []event.Event {
	entries = slices.Grow(entries, len(b.changed))
	for _, p := range b.changed {
		p.history.rework(p.added, p.removed, func(f *Fill, was, is profit) {
			entries = append(entries, profitEntry(idOf(p.member), f, was, is))
		})
	}
	return entries
}

// profitEntry logs a fill's profit, and takes back the one that it had.
func profitEntry(user event.MemberID, f *Fill, was, is profit) event.Event {
	realized := func(p profit) event.Event {
		return event.Event{Kind: event.Realized, At: f.At, User: user, Metric: event.TradeProfit, Amount: p.amount, Tags: f.tags, Data: f.ID}
	}
	entry := event.Event{Kind: event.Retraction, At: f.At}
	if is.realized {
		entry = realized(is)
	}
	if was.realized {
		entry.Undoes = new(realized(was))
	}
	return entry
}
