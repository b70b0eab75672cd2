package tabular

import (
	"fmt"
	"testing"
)

const sales = "userId,amount,type,shop\nA,50,sale,north\nA,50,Refund,north\nA,-7,refund,south\nA,50,sale,south\nA,lots,note,\n"

func selecting(where ...string) Options {
	opts := onOneDay()
	opts.Type, opts.Where = "score", where
	return opts
}

func TestWhereSelectsRows(t *testing.T) {
	for want, where := range map[string][]string{
		scoresOfA("50", "50"):             {"Type=sale"},
		scoresOfA("-7", "50"):             {"shop!=north", "shop!="},
		scoresOfA("50"):                   {"type=sale", "shop=south"},
		scoresOfA("50", "50", "-7", "50"): {"type=sale", "type=refund"},
	} {
		reads(t, sales, selecting(where...), want)
	}
	reads(t, `[{"userId":"A","amount":1,"paid":true},{"userId":"A","amount":2}]`, selecting("paid=true"), scoresOfA("1"))
	same(t, "summary", (&fakeService{}).load(t, sales, selecting("type=sale")).Summary, Summary{Rows: 5, Accepted: 2, Skipped: 3})
}

func TestARowsIDDoesNotDependOnWhere(t *testing.T) {
	l := &fakeService{}
	l.load(t, sales, selecting("shop=south"))
	l.load(t, sales, selecting("shop=north"))
	same(t, "the whole file afterwards", l.load(t, sales, selecting()).Summary, Summary{Rows: 5, Duplicates: 4, Refused: 1})
}

func TestNegatedRowsCountAgainstTheMemberWhateverTheirSign(t *testing.T) {
	opts := onOneDay()
	opts.Where, opts.NegateWhen = []string{"shop!="}, []string{"type=refund"}
	reads(t, sales, opts, scoresOfA("50", "-50", "-7", "50"))
	delete(opts.Set, "metric")
	halts(t, sales, opts, "line 3", "a planting cannot be negative", "--set metric=", "--where")
}

func TestAConditionThatCannotWorkSaysWhy(t *testing.T) {
	for where, want := range map[string]string{
		"type":      "write COLUMN=VALUE",
		"amount>=5": "write COLUMN=VALUE",
		"kind=sale": "--where kind=sale: there is no such column",
		"type=sael": `leaves out every row; the values of "type" include "sale", "Refund"`,
	} {
		halts(t, sales, selecting(where), want)
	}
	halts(t, sales+"A,1,\xcd\xcb,x\n", selecting("type!=退"), "line 7", "--encoding")
	halts(t, "userId,referrerId,x\nB,A,1\n", Options{NegateWhen: []string{"x=1"}}, "a referral has no amount")
}

func TestThePreviewShowsWhatAPersonWouldCheck(t *testing.T) {
	file := "userId,amount,occurredAt,kind,note\nA,$5,2024-03-01,refund,\nB,oops,2024-01-01,sale,\n"
	for i := range 13 {
		file += fmt.Sprintf("m%d,$1.50,2024-01-%02d 09:30,sale,order %[2]d\n", i%3, i+2)
	}
	o := (&fakeService{}).load(t, file, Options{Set: pairs("metric=spent"), NegateWhen: []string{"kind=refund"}})
	same(t, "preview", o.preview, `found 15 rows and 4 members; --negate-when matches 1 row; 1 row will be refused
  times: 2024-01-02 09:30:00 to 2024-03-01 00:00:00 (UTC+8)
  sum of "spent": 14.5 $, each from -5 to 1.5
  column "kind": refund, sale (1, 14 rows)`)
}

func TestEqualRefusalsAreListedOnce(t *testing.T) {
	var list RefusalList
	for line := 2; line <= 9; line++ {
		list.Add(Refusal{line + line/7*10, fmt.Sprintf(`amount: "x%d" is not a number`, line)})
	}
	for _, r := range []Refusal{{30, "userId: is empty"}, {31, `"a" is odd`}, {32, `"b" is odd`}, {33, "userId: is empty"}} {
		list.Add(r)
	}
	same(t, "the list", list.String(), `line 2: amount: "x2" is not a number (8 rows: lines 2-6, 17-19)
line 30, line 33: userId: is empty (2 rows)
line 31: "a" is odd
line 32: "b" is odd
`)
}
