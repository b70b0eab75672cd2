package chain

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/accounts/abi"

	"leaderboard/internal/domain/event"
)

// The ABI types that a field may name.
var (
	integerTypes = []byte{abi.UintTy, abi.IntTy}
	memberTypes  = []byte{abi.UintTy, abi.IntTy, abi.AddressTy, abi.StringTy}
	nameTypes    = []byte{abi.UintTy, abi.IntTy, abi.AddressTy, abi.StringTy, abi.FixedBytesTy}
	outcomeTypes = append([]byte{abi.BoolTy}, nameTypes...)
)

func (r *rule) check(e *Emit) error {
	kind, known := emitTypes[e.Type]
	if !known {
		return errors.New("type: must be score, referral, market, trade or settlement")
	}
	var given map[string]json.RawMessage
	encoded, _ := json.Marshal(e) // strings and numbers cannot fail
	_ = json.Unmarshal(encoded, &given)
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if field != "type" && string(given[field]) != `""` && !slices.Contains(kind.fields, field) {
			return fmt.Errorf("%s: a %s takes only %s", field, e.Type, strings.Join(kind.fields, ", "))
		}
	}
	return cmp.Or(checkDecimals("decimals", e.Decimals), kind.check(r, e))
}

func checkDecimals(field string, decimals int) error {
	if decimals < 0 || decimals > 77 {
		return errors.New(field + ": must be from 0 to 77")
	}
	return nil
}

func (r *rule) checkReferral(e *Emit) error {
	return cmp.Or(r.checkParameter("userId", e.UserID, memberTypes), r.checkParameter("referrerId", e.ReferrerID, memberTypes))
}

func (r *rule) checkScore(e *Emit) error {
	err := r.checkParameter("userId", e.UserID, memberTypes)
	switch {
	case err != nil:
		return err
	case e.Metric != "" && event.CheckMetric(e.Metric) != nil:
		return fmt.Errorf("metric: %w", event.CheckMetric(e.Metric))
	case e.Negate && (e.Metric == "" || e.Metric == event.Planting):
		return errors.New("negate: plantings cannot be negative")
	case e.Amount == countOne:
		return nil
	}
	return r.checkParameter("amount", e.Amount, integerTypes)
}

func (r *rule) checkMarket(e *Emit) error {
	err := r.checkName("market", e.Market, nameTypes)
	if e.Title != "" {
		err = cmp.Or(err, r.checkName("title", e.Title, []byte{abi.StringTy}))
	}
	switch name := e.Outcomes.Parameter; {
	case err != nil:
		return err
	case e.Status != "" && e.Status != "OPEN" && e.Status != "CLOSED":
		return errors.New("status: must be OPEN or CLOSED")
	case name == "":
		return e.Outcomes.checkNames()
	case r.checkParameter("outcomes", name, integerTypes) == nil:
		return nil
	}
	return r.checkArray("outcomes", e.Outcomes.Parameter, nameTypes)
}

func (r *rule) checkTrade(e *Emit) error {
	return cmp.Or(
		r.checkParameter("userId", e.UserID, memberTypes), r.checkName("market", e.Market, nameTypes),
		r.checkName("outcome", e.Outcome, outcomeTypes), e.Outcomes.checkNames(), r.checkSide(e),
		r.checkParameter("quantity", e.Quantity, integerTypes), r.checkParameter("cash", e.Cash, integerTypes),
		checkDecimals("quantityDecimals", e.quantityDecimals()),
	)
}

func (r *rule) checkSide(e *Emit) error {
	notASide := func(side string) bool { return side != "buy" && side != "sell" }
	switch {
	case len(e.Sides) == 0 && notASide(e.Side):
		return errors.New(`side: must be buy or sell, or a parameter with sides, such as ["sell", "buy"] for false and true`)
	case len(e.Sides) == 0:
		return nil
	case slices.ContainsFunc(e.Sides, notASide):
		return errors.New("sides: each must be buy or sell")
	}
	return r.checkParameter("side", e.Side, []byte{abi.BoolTy, abi.UintTy})
}

func (r *rule) checkSettlement(e *Emit) error {
	err := cmp.Or(r.checkName("market", e.Market, nameTypes), e.Outcomes.checkNames())
	switch {
	case err != nil:
		return err
	case (e.Payouts == "") == (e.Winner == ""):
		return errors.New("payouts: a settlement needs either payouts or winner")
	case e.Winner != "":
		return r.checkName("winner", e.Winner, outcomeTypes)
	}
	return r.checkArray("payouts", e.Payouts, integerTypes)
}

func (o Outcomes) checkNames() error {
	if o.Parameter != "" {
		return errors.New("outcomes: must be an array of names; only a market takes them from a parameter")
	}
	if len(o.Names) > event.MaxOutcomes {
		return fmt.Errorf("outcomes: at most %d are allowed", event.MaxOutcomes)
	}
	for i, name := range o.Names {
		if err := event.CheckName(name, event.MaxMarketBytes); err != nil {
			return fmt.Errorf("outcomes[%d]: %w", i, err)
		}
		if slices.Contains(o.Names[:i], name) {
			return fmt.Errorf("outcomes: %q is given twice", name)
		}
	}
	return nil
}

// checkParameter checks that a field names a parameter of one of some ABI types.
func (r *rule) checkParameter(field, name string, kinds []byte) error {
	_, err := r.parameter(field, name, kinds)
	return err
}

// checkName is checkParameter for a field that may be a constant instead.
func (r *rule) checkName(field, name string, kinds []byte) error {
	if text, is := constant(name); is && text != "" {
		return nil
	}
	return r.checkParameter(field, name, kinds)
}

// checkArray checks that a field names an array of one of some ABI types.
func (r *rule) checkArray(field, name string, kinds []byte) error {
	array, err := r.parameter(field, name, []byte{abi.SliceTy, abi.ArrayTy})
	if err == nil && !slices.Contains(kinds, array.Elem.T) {
		return fmt.Errorf("%s: cannot be a parameter of type %s", field, array)
	}
	return err
}

func (r *rule) parameter(field, name string, kinds []byte) (abi.Type, error) {
	i := slices.IndexFunc(r.inputs, func(a abi.Argument) bool { return a.Name == name })
	switch {
	case name == "":
		return abi.Type{}, fmt.Errorf("%s: is required", field)
	case i < 0:
		return abi.Type{}, fmt.Errorf("%s: the event has no parameter named %q", field, name)
	}
	switch kind := r.inputs[i].Type; {
	case !slices.Contains(kinds, kind.T):
		return kind, fmt.Errorf("%s: cannot be a parameter of type %s", field, kind)
	case r.inputs[i].Indexed && (kind.T == abi.StringTy || kind.Elem != nil):
		return kind, fmt.Errorf("%s: a log holds only the hash of an indexed %s", field, kind)
	}
	return r.inputs[i].Type, nil
}
