package tabular

import (
	"fmt"
	"strings"
	"testing"

	"leaderboard/internal/domain/event"
)

const tradeHeader = "userId,market,outcome,side,quantity,cash,occurredAt\n"

func (l *fakeService) sequences() string {
	var found []uint64
	for _, e := range l.events {
		found = append(found, e.Body.(event.TradeTerms).Order.Sequence)
	}
	return fmt.Sprint(found)
}

func TestATradesSequenceDoesNotDependOnWhere(t *testing.T) {
	const file = tradeHeader + "A,m,Y,sell,1,3,2024-01-06\nA,m,Y,buy,1,2,2024-01-06\nA,m,Y,sell,1,1,2024-01-06\nA,m,Y,buy,1,1,2024-01-05\n"
	l := &fakeService{}
	l.load(t, file, Options{Where: []string{"side=sell"}})
	l.load(t, file, Options{})
	same(t, "sequences", l.sequences(), "[3 1 2 1]")
}

func TestTradesWithIDsGoByThem(t *testing.T) {
	l := &fakeService{}
	o := l.load(t, "id,"+tradeHeader+"100,A,m,Y,sell,1,3,2024-01-06\n099,A,m,Y,buy,1,2,2024-01-06\nab,A,m,Y,buy,1,1,2024-01-05\n", Options{IDPrefix: "x-"})
	same(t, "sequences", l.sequences(), "[100 99 0]")
	same(t, "the preview speaks of the file's order", strings.Contains(o.preview, "bottom up"), false)
}

func TestTwoSpellingsOfAMarketOrOutcomeStopTheImport(t *testing.T) {
	const first = tradeHeader + "A,rain,YES,buy,1,1,2024-01-05\n"
	halts(t, first+"A,Rain,YES,sell,1,1,2024-01-06\n", Options{}, "two markets", "--verbatim")
	halts(t, first+"A,rain,Yes,sell,1,1,2024-01-06\n", Options{}, "two outcomes of the market rain")
	same(t, "trades in two markets", (&fakeService{}).load(t, first+"A,snow,Yes,buy,1,1,2024-01-06\n", Options{}).Accepted, 2)
}
