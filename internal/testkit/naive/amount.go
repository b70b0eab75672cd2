package naive

import (
	"fmt"
	"math/big"
	"strings"
)

// Amount counts ten-thousandths.
type Amount int64

// Unit is the amount 1.
const Unit Amount = 10_000

// ParseAmount reads a decimal exactly.
func ParseAmount(text string) (Amount, error) {
	r, ok := new(big.Rat).SetString(text)
	if !ok {
		return 0, fmt.Errorf("%q is not a number", text)
	}
	r.Mul(r, big.NewRat(int64(Unit), 1))
	if !r.IsInt() || !r.Num().IsInt64() {
		return 0, fmt.Errorf("%q is too fine or too large for an amount", text)
	}
	return Amount(r.Num().Int64()), nil
}

// String is the shortest decimal form.
func (a Amount) String() string {
	text := big.NewRat(int64(a), int64(Unit)).FloatString(4)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
}

// MarshalJSON writes a JSON number.
func (a Amount) MarshalJSON() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalJSON reads a JSON number, ignores null and refuses a string.
func (a *Amount) UnmarshalJSON(data []byte) (err error) {
	if string(data) != "null" {
		*a, err = ParseAmount(string(data))
	}
	return err
}

// scaled is a × times ÷ over, cut toward zero.
func (a Amount) scaled(times, over Amount) Amount {
	product := new(big.Int).Mul(big.NewInt(int64(a)), big.NewInt(int64(times)))
	return Amount(product.Quo(product, big.NewInt(int64(over))).Int64())
}
