package tabular

import (
	"fmt"
	"testing"
)

func onOneDay() Options { return Options{Set: pairs("metric=m", "occurredAt=2024-01-05T00:00Z")} }

func TestAStoredNumberHasADecimalPointWhateverTextIsBesideIt(t *testing.T) {
	const want = "score A 1.125 m 2024-01-05T00:00:00Z\nscore B 12.5 m 2024-01-05T00:00:00Z\nscore C 1125 m 2024-01-05T00:00:00Z"
	b := newBook(t)
	b.put("Notes", 1, "A sheet before the one that is read", "#1.5")
	b.put("Scores", 2, "userId", "amount")
	b.put("Scores", 3, "A", "#1.125")
	b.put("Scores", 7, "B", "12,5")
	b.put("Scores", 8, "C", "1.125")
	const objects = `[{"userId":"A","amount":1.125},{"userId":"B","amount":"12,5"},{"userId":"C","amount":"1.125"}]`
	for _, opts := range []Options{onOneDay(), {Set: onOneDay().Set, Decimal: "comma"}, {Set: onOneDay().Set, Verbatim: true}} {
		reads(t, b.content(), opts, want)
		reads(t, objects, opts, want)
	}
}

func TestAStoredNumberDoesNotSettleText(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "userId", "amount")
	b.put("Sheet1", 2, "A", "#0.5")
	b.put("Sheet1", 3, "B", "1,125")
	halts(t, b.content(), onOneDay(), "line 3", "--decimal")
	halts(t, `[{"userId":"A","amount":0.5},{"userId":"B","amount":"1,125"}]`, onOneDay(), "--decimal")
}

func TestCellsThatASpreadsheetChangedAreRefused(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "userId", "amount")
	b.put("Sheet1", 2, "A", "#45413")
	b.format("C2", "d-mmm")
	b.put("Sheet1", 3, "#45352", "#1")
	b.format("B3", "yyyy/m/d")
	b.put("Sheet1", 4, "1.38E+10", "#1")
	b.put("Sheet1", 5, "B", "#45413")
	b.format("C5", `[Red]0 "days"`)
	l := &fakeService{}
	o := l.load(t, b.content(), onOneDay())
	same(t, "events", l.String(), "score B 45413 m 2024-01-05T00:00:00Z")
	mentions(t, fmt.Sprint(o.refusals), `2: amount: "45413" is shown as a date`, `3: userId: "45352" is shown as a date`, "4: userId", "rounded")
	mentions(t, fmt.Sprint(l.load(t, "userId,nickname\nA,#N/A\n", Options{}).refusals), "2: nickname", "missing value")
}
