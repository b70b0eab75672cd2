package chain

import (
	"math/big"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/go-faster/jx"

	"leaderboard/internal/app/store"
)

// decodedEvent is an event that the rules make of a log, or why they cannot.
type decodedEvent struct {
	// fields is the event's JSON after its id, dated at its block's whole second.
	fields  string
	class   class
	failure error
}

func undecodable(cause error) decodedEvent {
	return decodedEvent{fields: cause.Error(), failure: cause}
}

// rulesFor returns the rules that apply to a log.
func (c *Config) rulesFor(l *store.ChainLog) []*rule {
	if len(l.Topics) < common.HashLength || l.Number < c.StartBlock {
		return nil
	}
	return c.rules[source{common.BytesToAddress(l.Address), common.Hash(l.Topics)}]
}

// decode applies the rules to a raw log, and adds it to what is known of the logs before it.
func (c *Config) decode(l *store.ChainLog, earlier *earlierLogs) (events []decodedEvent) {
	for _, r := range c.rulesFor(l) {
		values, err := r.unpack(l)
		if err != nil {
			events = append(events, undecodable(err))
			continue
		}
		for i := range r.emits {
			w, kind := eventWriter{Config: c, log: l, values: values, earlier: earlier}, emitTypes[r.emits[i].Type]
			w.field("type", r.emits[i].Type)
			w.field("occurredAt", timeText(time.Unix(l.Time, 0)))
			kind.write(&w, &r.emits[i])
			switch {
			case w.skipped:
			case w.failure != nil:
				events = append(events, undecodable(w.failure))
			default:
				events = append(events, decodedEvent{fields: w.json.String(), class: kind.class})
			}
		}
	}
	return events
}

// eventWriter writes the fields of one event, each after a comma.
type eventWriter struct {
	*Config
	log     *store.ChainLog
	values  parameters
	earlier *earlierLogs

	json jx.Writer
	// skipped says that the event is about the zero address.
	skipped bool
	failure error
}

func (w *eventWriter) key(name string) { w.json.RawStr(`,"` + name + `":`) }

func (w *eventWriter) field(name, value string) {
	w.key(name)
	w.json.Str(value)
}

func (w *eventWriter) member(name, parameter string) (id string) {
	id = textOf(w.values[parameter])
	w.skipped = w.skipped || w.values[parameter] == common.Address{}
	w.field(name, id)
	return id
}

func (w *eventWriter) referral(e *Emit) {
	w.member("userId", e.UserID)
	w.member("referrerId", e.ReferrerID)
}

func (w *eventWriter) score(e *Emit) {
	w.field("amount", w.scoreAmount(e, w.member("userId", e.UserID)))
	if e.Metric != "" {
		w.field("metric", e.Metric)
	}
}

func (w *eventWriter) scoreAmount(e *Emit, member string) string {
	units, decimals := big.NewInt(1), 0
	if e.Amount != countOne {
		units, decimals = numberOf(w.values[e.Amount]), e.Decimals
	}
	if e.Negate {
		units.Neg(units)
	}
	amount := truncate(units, decimals)
	if finest, isBalance := w.balanceDecimals[e.Metric]; isBalance {
		amount = w.earlier.balances.add(balanceKey{e.Metric, member}, new(big.Int).Mul(units, powerOfTen(finest-decimals)), finest)
	}
	if e.Amount == countOne {
		return units.String()
	}
	return amountText(amount)
}

// amountText takes ten-thousandths. They may be far beyond what the service accepts,
// and are then refused like any other amount.
func amountText(amount *big.Int) string { return amount.String() + "e-4" }
