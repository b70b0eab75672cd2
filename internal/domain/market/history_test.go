package market

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"leaderboard/internal/domain/event"
)

// traders give the fill at each instant.
var traders = map[string]func(random *rand.Rand, at int) (sells bool, quantity int){
	"who only buys":           func(random *rand.Rand, _ int) (bool, int) { return false, 1 + random.IntN(9) },
	"who sells out regularly": func(random *rand.Rand, at int) (bool, int) { return at%3 == 2, 1 + random.IntN(9) + at%3/2*20 },
	"who never sells out":     func(random *rand.Rand, at int) (bool, int) { return at%3 == 2, 1 + random.IntN(9) },
}

func fillsOf(trader string, count int) (fills []*Fill) {
	random := rand.New(rand.NewPCG(1, 2))
	for at := range count {
		sells, quantity := traders[trader](random, at)
		stamp := Stamp{At: event.Instant(at), ID: fmt.Sprint(at)}
		fills = append(fills, &Fill{Stamp: stamp, Sells: sells, Quantity: event.Amount(quantity) * event.One, Cash: event.Amount(random.IntN(1e6))})
	}
	return fills
}

func TestAHistoryAndItsLoggedProfitsAreThoseOfItsFillsInOrder(t *testing.T) {
	for trader := range traders {
		random, fills := rand.New(rand.NewPCG(3, 4)), fillsOf(trader, 5*blockSize)
		fills[len(fills)-20].settles = true
		var h *block
		live, logged := map[*Fill]bool{}, map[*Fill]event.Amount{}
		for step := range 300 {
			var added, removed []*Fill
			for _, i := range random.Perm(len(fills))[:1+random.IntN(1+step%40)] {
				switch f := fills[i]; {
				case !live[f]:
					added, live[f] = append(added, f), true
				case i%4 == 0:
					removed, live[f] = append(removed, new(*f)), false
				}
			}
			h.rework([]*Fill{{Stamp: Stamp{At: 1e6}}}, nil, func(*Fill, profit, profit) {}) // a batch that is dropped
			h = h.rework(added, removed, func(f *Fill, was, is profit) {
				if amount, found := logged[f]; was != (profit{amount, found}) {
					t.Fatalf("a trader %s: %v is taken back from %s, which has %v", trader, was, f.ID, amount)
				}
				delete(logged, f)
				if is.realized {
					logged[f] = is.amount
				}
			})
			var want Holding
			profits := map[*Fill]event.Amount{}
			for _, f := range fills {
				if !live[f] {
					continue
				}
				after := want.after(f)
				if after.Quantity < want.Quantity {
					profits[f] = after.Realized - want.Realized
				}
				want = after
			}
			if h.holding() != want || !maps.Equal(logged, profits) {
				t.Fatalf("a trader %s, step %d: %v with %d profits, want %v with %d", trader, step, h.holding(), len(logged), want, len(profits))
			}
		}
	}
}

func TestATradeBeforeAllOthersLeavesTheBlocksWhoseProfitsStay(t *testing.T) {
	for _, trader := range []string{"who only buys", "who sells out regularly"} {
		var h *block
		for _, f := range slices.Backward(fillsOf(trader, 10*blockSize)) {
			reworked := h.rework([]*Fill{f}, nil, func(*Fill, profit, profit) {})
			for was, is := h, reworked; was != nil && was.previous != nil; was, is = was.previous, is.previous {
				if is.last != was.last {
					t.Fatalf("a trader %s: trade %s reworked the block up to %s", trader, f.ID, was.last.fill.ID)
				}
			}
			h = reworked
		}
		for ; h != nil; h = h.previous {
			if h.count < blockSize/2 {
				t.Errorf("a trader %s has a block of %d", trader, h.count)
			}
		}
	}
}
