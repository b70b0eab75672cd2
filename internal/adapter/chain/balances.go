package chain

import (
	"maps"
	"math/big"
)

// balanceKey names one member's total of a metric that can go down.
type balanceKey struct{ metric, member string }

// balances are exact running totals, each in units of its metric's finest decimal.
// Truncating every amount to four decimals would leave something in a wallet that has
// been emptied, so a log's event is instead the change in the truncated total.
type balances struct {
	totals map[balanceKey]*big.Int
	// pending are the totals that a step has changed and not yet committed.
	pending map[balanceKey]*big.Int
}

// add changes a total by units, and returns what that does to it once it is truncated,
// in ten-thousandths.
func (b *balances) add(key balanceKey, units *big.Int, decimals int) *big.Int {
	before := b.pending[key]
	if before == nil {
		before = b.totals[key]
	}
	if before == nil {
		before = new(big.Int)
	}
	after := new(big.Int).Add(before, units)
	b.pending[key] = after
	change := truncate(after, decimals)
	return change.Sub(change, truncate(before, decimals))
}

// keep makes the pending totals the committed ones. With undo it applies their changes
// in reverse, which takes back logs that were added before.
func (b *balances) keep(undo bool) {
	for key, total := range b.pending {
		if before := b.totals[key]; undo && before != nil {
			total.Sub(before, total.Sub(total, before))
		} else if undo {
			total.Neg(total)
		}
	}
	maps.Copy(b.totals, b.pending)
	clear(b.pending)
}

// truncate gives units of 10^-decimals in ten-thousandths, dropping the rest.
func truncate(units *big.Int, decimals int) *big.Int {
	scaled := new(big.Int).Mul(units, powerOfTen(4))
	return scaled.Quo(scaled, powerOfTen(decimals))
}

func powerOfTen(n int) *big.Int { return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(n)), nil) }
