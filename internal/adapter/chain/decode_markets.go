package chain

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"leaderboard/internal/domain/event"
)

func (c *Config) marketID(e *Emit, values parameters) string {
	return *cmp.Or(c.MarketPrefix, new("")) + textOf(values.value(e.Market))
}

// marketFields writes what markets, trades and settlements all have.
func (w *eventWriter) marketFields(e *Emit) (market string) {
	market = w.marketID(e, w.values)
	w.field("market", market)
	w.json.Buf = fmt.Appendf(w.json.Buf, `,"chainId":%d,"blockNumber":%d,"logIndex":%d`, w.ChainID, w.log.Number, w.log.Index)
	return market
}

func (w *eventWriter) market(e *Emit) {
	market := w.marketFields(e)
	w.field("status", cmp.Or(e.Status, "OPEN"))
	if e.Title != "" {
		// A title that the service would refuse must not cost the market its outcomes.
		title := strings.ReplaceAll(textOf(w.values.value(e.Title)), "\x00", "")
		w.field("title", strings.ToValidUTF8(title[:min(len(title), event.MaxMarketTitleBytes)], ""))
	}
	if !e.listsOutcomes() {
		return
	}
	list, err := listedOutcomes(e, w.values)
	if err != nil {
		w.failure = err
		return
	}
	w.earlier.outcomes.add(market, w.log.Number, list)
	w.key("outcomes")
	w.json.ArrStart()
	for i, name := range list.names {
		if i > 0 {
			w.json.Comma()
		}
		w.json.Str(name)
	}
	w.json.ArrEnd()
}

func (w *eventWriter) trade(e *Emit) {
	w.member("userId", e.UserID)
	market := w.marketFields(e)
	w.field("outcome", w.outcome(e, market, w.values.value(e.Outcome)))
	w.field("side", w.side(e))
	w.field("quantity", amountText(truncate(numberOf(w.values[e.Quantity]), e.quantityDecimals())))
	w.field("cash", amountText(truncate(numberOf(w.values[e.Cash]), e.Decimals)))
}

func (w *eventWriter) side(e *Emit) string {
	if len(e.Sides) == 0 {
		return e.Side
	}
	side, found := pick(e.Sides, numberOf(w.values[e.Side]))
	if !found {
		w.failure = fmt.Errorf("%s is %v, and sides has only %d entries", e.Side, w.values[e.Side], len(e.Sides))
	}
	return side
}

// outcomesOf returns the list by which a trade or a settlement names outcomes. It
// is empty on a chain whose rules list none.
func (w *eventWriter) outcomesOf(e *Emit, market string) outcomeList {
	if len(e.Outcomes.Names) > 0 {
		return outcomeList{names: e.Outcomes.Names}
	}
	list, found := w.earlier.outcomes.latest(market)
	if !found && len(w.outcomeSources) > 0 {
		w.failure = fmt.Errorf("no earlier log lists the outcomes of market %q; lower startBlock, or give the %s its outcomes", market, e.Type)
	}
	return list
}

// outcome takes an integer or a bool as a place among the market's outcomes, where
// those are known, and any other value as the name itself.
func (w *eventWriter) outcome(e *Emit, market string, value any) string {
	number := numberOf(value)
	if number == nil {
		return textOf(value)
	}
	list := w.outcomesOf(e, market)
	if len(list.names) == 0 || list.areNumbers {
		return number.String()
	}
	name, found := pick(list.names, number)
	if !found {
		w.failure = fmt.Errorf("market %q has %d outcomes, so none is number %s", market, len(list.names), number)
	}
	return name
}

func (w *eventWriter) settlement(e *Emit) {
	market := w.marketFields(e)
	payoutsOf := w.listedPayouts
	if e.Winner != "" {
		payoutsOf = w.winnerPayouts
	}
	outcomes, payouts := payoutsOf(e, market)
	if w.failure != nil {
		return
	}
	w.key("payouts")
	w.json.ObjStart()
	for i, outcome := range outcomes {
		if i > 0 {
			w.json.Comma()
		}
		w.json.FieldStart(outcome)
		w.json.Str(payouts[i])
	}
	w.json.ObjEnd()
}

func (w *eventWriter) listedPayouts(e *Emit, market string) (outcomes, payouts []string) {
	for _, payout := range itemsOf(w.values[e.Payouts]) {
		payouts = append(payouts, amountText(truncate(numberOf(payout), e.Decimals)))
	}
	outcomes = w.outcomesOf(e, market).names
	if len(outcomes) == 0 {
		return numbered(len(payouts)), payouts
	}
	if len(outcomes) != len(payouts) {
		w.failure = fmt.Errorf("market %q has %d outcomes, and the log has %d payouts", market, len(outcomes), len(payouts))
	}
	return outcomes, payouts
}

// winnerPayouts pays 1 for the winner, and nothing for the others.
func (w *eventWriter) winnerPayouts(e *Emit, market string) (outcomes, payouts []string) {
	outcomes, winner := w.outcomesOf(e, market).names, w.outcome(e, market, w.values.value(e.Winner))
	found := false
	for _, outcome := range outcomes {
		payout := "0"
		if outcome == winner {
			payout, found = "1", true
		}
		payouts = append(payouts, payout)
	}
	if !found {
		w.failure = cmp.Or(w.failure, fmt.Errorf("the winner %q is not among the outcomes of market %q", winner, market))
	}
	return outcomes, payouts
}

// numbered names outcomes by their places, from 0.
func numbered(count int) (names []string) {
	for i := range count {
		names = append(names, strconv.Itoa(i))
	}
	return names
}
