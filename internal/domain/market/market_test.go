package market_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/market"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

const ann member.Number = 1

func decode(t *testing.T, id, fields string) *event.Event {
	t.Helper()
	raw := fmt.Sprintf(`{"id":%q,"market":"m","occurredAt":"2026-03-11T0%c:00:00Z",%s}`, id, id[0], fields)
	c := event.DecodeOwn([]byte(raw), time.Date(2026, 3, 12, 0, 0, 0, 0, time.UTC))
	if c.Refusal != nil {
		t.Fatal(c.Refusal)
	}
	return &c.Event
}

// trade takes "id side quantity cash". An id starts with its hour.
func trade(t *testing.T, line string) *event.Event {
	f := strings.Fields(line)
	return decode(t, f[0], fmt.Sprintf(`"type":"trade","userId":"ann","outcome":"YES","side":%q,"quantity":%s,"cash":%s`, f[1], f[2], f[3]))
}

// commit changes a book, and describes the entries of profit that go with that.
func commit(book *market.Book, added []*event.Event, removed ...*event.Event) string {
	batch := book.NewBatch(0)
	for _, e := range added {
		batch.Add(e, ann)
	}
	for _, e := range removed {
		batch.Remove(e, ann)
	}
	var changes []string
	for _, e := range batch.AppendProfits(nil, func(member.Number) event.MemberID { return "ann" }) {
		if e.Undoes != nil {
			changes = append(changes, fmt.Sprint("undo ", e.Undoes.Data, "=", e.Undoes.Amount))
		}
		if e.Kind == event.Realized {
			changes = append(changes, fmt.Sprint(e.Data, "=", e.Amount))
		}
	}
	batch.Commit()
	return strings.Join(changes, ", ")
}

func holding(book *market.Book) string {
	for _, h := range book.Positions(ann, market.Asset{}) {
		return fmt.Sprint(h)
	}
	return "none"
}

func same(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestAPositionCarriesAverageCost(t *testing.T) {
	for trades, want := range map[string]string{
		"1 buy 3 1, 2 sell 1 1":                     "{2 0.6667 0.6667}",
		"1 buy 3 1, 2 sell 1 1, 3 sell 2 1":         "{0 0 1}",
		"1 buy 1 1, 2 buy 1 3, 3 sell 1 0":          "{1 2 -2}",
		"1 buy 1 1, 2 sell 3 10":                    "{0 0 2.3333}",
		"1 sell 5 10, 2 buy 1 1":                    "{1 1 0}",
		"1b sell 1 5, 1a buy 1 1":                   "{0 0 4}",
		"1 buy 9e14 4e14, 2 sell 3e14 2e14":         "{600000000000000 266666666666666.6667 66666666666666.6667}",
		"1 buy 0.0001 0, 2 sell 900000000000000 10": "{0 0 0}",
	} {
		var book market.Book
		for line := range strings.SplitSeq(trades, ", ") {
			commit(&book, []*event.Event{trade(t, line)})
		}
		same(t, trades, holding(&book), want)
	}
}

func TestOnlyTheProfitsThatChangeAreLogged(t *testing.T) {
	var book market.Book
	first, late := trade(t, "1 buy 4 4"), trade(t, "3 buy 3 9")
	settlement := decode(t, "8", `"type":"settlement","payouts":{"YES":2}`)
	same(t, "in order", commit(&book, []*event.Event{first, trade(t, "2 sell 1 2"), trade(t, "4 sell 1 5")}), "2=1, 4=4")
	same(t, "a late purchase", commit(&book, []*event.Event{late}), "undo 4=4, 4=3")
	same(t, "a settlement", commit(&book, []*event.Event{settlement}), "8=0")
	same(t, "one that comes and goes", commit(&book, []*event.Event{trade(t, "0 buy 1 9")}, trade(t, "0 buy 1 9")), "")
	same(t, "no purchases", commit(&book, nil, first, late), "undo 2=1, undo 4=3, undo 8=0")
}

func TestASnapshotAndACheckpointKeepTheBookAsItWas(t *testing.T) {
	var book, restored market.Book
	sale := trade(t, "3 sell 1 3")
	commit(&book, []*event.Event{trade(t, "1 buy 2 2"), sale, decode(t, "0", `"type":"market","status":"CLOSED","outcomes":["YES","NO"]`)})
	snapshot := book.Snapshot()
	commit(&book, []*event.Event{trade(t, "2 buy 1 7"), decode(t, "8", `"type":"settlement","payouts":{"YES":1,"NO":0}`)}, sale)
	var w pack.Writer
	snapshot.Write(&w)
	restored.Read(pack.NewReader(string(w.Bytes)))

	describe := func(b *market.Book) string {
		m := b.Market("m")
		return fmt.Sprintln(holding(b), m.Status(), m.Outcomes(), m.Volume(), m.LastPrices(), len(slices.Collect(b.Trades(m, nil))), b.Count(market.Closed))
	}
	same(t, "the book", describe(&book), "{0 0 -6} SETTLED [YES NO] 9 map[YES:7] 2 0\n")
	same(t, "the snapshot", describe(&snapshot), "{1 1 2} CLOSED [YES NO] 5 map[YES:3] 2 1\n")
	same(t, "the checkpoint", describe(&restored), describe(&snapshot))
}
