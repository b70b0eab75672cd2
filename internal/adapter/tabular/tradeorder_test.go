package tabular

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestTradesAreSentOldestFirstAndRetractedNewestFirst(t *testing.T) {
	for days, want := range map[string]string{
		"1 2 2 3 4 5":   "a b c d e f",
		"5 4 3 2 2 1":   "f e d c b a",
		"3 1 5 2 2 4":   "b d e a f c",
		"2 3 4 5 6 7 1": "a b c d e f g", // one late trade is not worth holding the file for
	} {
		file := "id,userId,market,outcome,side,quantity,cash,occurredAt\n"
		for i, day := range strings.Fields(days) {
			file += fmt.Sprintf("%c,A,m,YES,buy,1,1,2024-01-0%s\n", 'a'+i, day)
		}
		l, rows := &fakeService{}, len(strings.Fields(days))
		same(t, "summary", l.load(t, file, Options{MaxEvents: 2}).Summary, Summary{Rows: rows, Accepted: rows})
		same(t, "sent from "+days, strings.Join(l.ids(), " "), want)

		l.load(t, file, Options{MaxEvents: 2, Retract: true})
		var retracted []int64
		for _, retraction := range l.events[rows:] {
			retracted = append(retracted, -int64(l.events[slices.Index(l.ids(), retraction.Target)].At))
		}
		same(t, "retracted newest first from "+days, len(retracted) == rows && slices.IsSorted(retracted), true)
	}
}
