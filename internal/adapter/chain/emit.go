package chain

import (
	"cmp"
	"encoding/json"
	"errors"
)

// Emit makes one event from a log. Its strings name the log's parameters, except
// Type, Metric and Status. A cursor holds a hash of this JSON, so a new field is
// omitted when empty.
type Emit struct {
	Type       string `json:"type"`
	Metric     string `json:"metric,omitempty"`
	UserID     string `json:"userId"`
	ReferrerID string `json:"referrerId,omitempty"`
	Amount     string `json:"amount,omitempty"`
	Decimals   int    `json:"decimals,omitempty"`
	Negate     bool   `json:"negate,omitempty"`

	Market   string   `json:"market,omitempty"`
	Title    string   `json:"title,omitempty"`
	Status   string   `json:"status,omitempty"`
	Outcomes Outcomes `json:"outcomes,omitzero"`
	Outcome  string   `json:"outcome,omitempty"`
	// Side is buy or sell, or with Sides a parameter whose value picks one of them.
	Side     string   `json:"side,omitempty"`
	Sides    []string `json:"sides,omitempty"`
	Quantity string   `json:"quantity,omitempty"`
	// QuantityDecimals is Decimals unless it is set.
	QuantityDecimals *int   `json:"quantityDecimals,omitempty"`
	Cash             string `json:"cash,omitempty"`
	Payouts          string `json:"payouts,omitempty"`
	Winner           string `json:"winner,omitempty"`
}

// Outcomes is either a list of names, or a parameter that holds them or their count.
type Outcomes struct {
	Names     []string
	Parameter string
}

// UnmarshalJSON reads an array of strings, or a string.
func (o *Outcomes) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &o.Parameter) != nil && json.Unmarshal(data, &o.Names) != nil {
		return errors.New("outcomes: must be a parameter's name, or an array of strings")
	}
	return nil
}

// emitType is what an Emit of one type may say, and how it is applied.
type emitType struct {
	fields []string
	check  func(*rule, *Emit) error
	write  func(*eventWriter, *Emit)
	class  class
}

var emitTypes = map[string]emitType{
	"score": {
		[]string{"userId", "amount", "decimals", "negate", "metric"},
		(*rule).checkScore, (*eventWriter).score, classScore,
	},
	"referral": {
		[]string{"userId", "referrerId"},
		(*rule).checkReferral, (*eventWriter).referral, classReferral,
	},
	"market": {
		[]string{"market", "title", "outcomes", "status"},
		(*rule).checkMarket, (*eventWriter).market, classMarket,
	},
	"trade": {
		[]string{"userId", "market", "outcome", "outcomes", "side", "sides", "quantity", "cash", "decimals", "quantityDecimals"},
		(*rule).checkTrade, (*eventWriter).trade, classTrade,
	},
	"settlement": {
		[]string{"market", "payouts", "winner", "outcomes", "decimals"},
		(*rule).checkSettlement, (*eventWriter).settlement, classSettlement,
	},
}

// countOne is the amount for counting logs themselves.
const countOne = "1"

func (e *Emit) quantityDecimals() int { return *cmp.Or(e.QuantityDecimals, &e.Decimals) }
