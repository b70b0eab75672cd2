package tabular

import (
	"fmt"
	"strings"
	"testing"
)

// amountRows gives member A a row for each amount.
func amountRows(amounts ...string) string {
	file := "userId,amount\n"
	for _, written := range amounts {
		file += `A,"` + strings.ReplaceAll(written, `"`, `""`) + "\"\n"
	}
	return file
}

// scoresOfA spells the events that onOneDay gives for such rows.
func scoresOfA(amounts ...string) string {
	var lines []string
	for _, value := range amounts {
		lines = append(lines, "score A "+value+" m 2024-01-05T00:00:00Z")
	}
	return strings.Join(lines, "\n")
}

func TestAnAmountMayHaveAUnitOrBeADuration(t *testing.T) {
	for want, spellings := range map[string][]string{
		"12":            {"¥12.00", "￥１２", "12元", "12,00 €", "USD 12", "12 usdt", "US$12", "Rs. 12", "Rs.12", "kr 12,-", "12.-", "12 km", "12pts", "12棵", "12 laps", "12m", "12 zł", "12 руб."},
		"4000":          {"$4,000 ", "£4,000.00", "R$ 4.000,00", "4 000 €", "CHF 4'000", "0.4万元"},
		"-4.5":          {"-$4.50", "$-4.50", "($4.50)", "$(4.50)", " $ (4.50) ", "-4,50 €", "4.50- EUR", "(4.50 USD)", "−¥4.5"},
		"1500000000000": {"1.5万亿", "1.5万亿元", "15000亿"},
		"0.5":           {"$.50", "0.500 ETH"},
		"0":             {"$-", "$ -  "},
		"83.456":        {"1:23.456", "01:23,456", "0:01:23.456", "1m23.456s", "PT1M23.456S"},
		"7830":          {"2:10:30", "130:30", "2h 10m 30s", `2h10'30"`, "2小时10分30秒", "0 days 02:10:30"},
		"93784":         {"26:03:04", "1 day, 2:03:04"},
	} {
		for _, written := range spellings {
			t.Run(written, func(t *testing.T) { reads(t, amountRows(written), onOneDay(), scoresOfA(want)) })
		}
	}
	reads(t, amountRows("¥12.00", "12元", "CNY 3", "4"), onOneDay(), scoresOfA("12", "12", "3", "4"))
	reads(t, amountRows("58.12", "1:02.34", "59s"), onOneDay(), scoresOfA("58.12", "62.34", "59"))
	reads(t, amountRows("€1.200", "€2,50"), onOneDay(), scoresOfA("1200", "2.5"))
}

func TestWhatWouldChangeAnAmountIsNotTakenForAUnit(t *testing.T) {
	for _, written := range []string{"5k", "$5M", "5 million", "12.00 CR", "3千元", "1亿万", "1万万元", "1st", "12abc", "5%", "$5 €", "1:75", "1:75:00", "+1:23.4", "9:30 pm", "$", "A12", "No 12", "12 apples 3"} {
		same(t, written, (&fakeService{}).load(t, amountRows(written), onOneDay()).Summary, Summary{Rows: 1, Refused: 1})
	}
	same(t, "a remark among bare numbers", (&fakeService{}).load(t, amountRows("7", "12 maybe"), onOneDay()).Summary, Summary{Rows: 2, Accepted: 1, Refused: 1})
}

func TestAMalformedDurationIsToldHowToWriteOne(t *testing.T) {
	for _, written := range []string{"1:75:00", "+0:12", `1'23"4`} {
		result := (&fakeService{}).load(t, amountRows(written), onOneDay())
		mentions(t, fmt.Sprint(result.refusals), "write it as 1:23.4 or 2:10:30")
	}
}

func TestAmountsThatCannotBeAddedUpStopTheImportBeforeAnyBatch(t *testing.T) {
	opts := onOneDay()
	opts.MaxEvents = 1
	halts(t, amountRows("$1", "$2", "$3", "$4", "€5"), opts, "line 6", "EUR", "line 2 is in $", "two currencies", "--where")
	halts(t, amountRows("$1", "USD 2", "CAD 3"), opts, "line 4", "CAD", "USD")
	halts(t, amountRows("5 km", "3 mi"), opts, "line 3", "two units")
	halts(t, amountRows("1:02:03", "45 min"), opts, "line 3", "two units")
	halts(t, amountRows("€4.000"), opts, "--decimal")

	const bills = "userId,amount,Currency\nA,1,USD\nA,2,eur\n"
	halts(t, bills, opts, `"USD", "eur"`, "--where", "--verbatim")
	opts.Where = []string{"currency=EUR"}
	reads(t, bills, opts, scoresOfA("2"))
	reads(t, "userId,amount,metric\nA,5 km,run\nA,$3,m\n", Options{Set: pairs("occurredAt=2024-01-05T00:00Z")}, "score A 5 run 2024-01-05T00:00:00Z\n"+scoresOfA("3"))
}

func TestAWorkbooksDurationsAreSeconds(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "userId", "amount")
	for i, cell := range [][2]string{{"#9.6592592592592593E-4", "mm:ss.000"}, {"#0.090625", "h:mm:ss"}, {"#1", "[h]:mm"}, {"#0.5", `0.0 "h"`}} {
		b.put("Sheet1", i+2, "A", cell[0])
		b.format(fmt.Sprint("C", i+2), cell[1])
	}
	reads(t, b.content(), onOneDay(), scoresOfA("83.456", "7830", "86400", "0.5"))
}

func TestWhatTheReleaseReadAsNegativeIsNotCountedBesideItsRightValue(t *testing.T) {
	l, undo := reads(t, amountRows("-100"), onOneDay(), scoresOfA("-100")), onOneDay()
	mentions(t, fmt.Sprint(l.load(t, amountRows("100.-"), onOneDay()).err), "misread", "--retract")
	undo.Retract = true
	l.load(t, amountRows("100.-"), undo)
	same(t, "events", l.String(), scoresOfA("-100")+"\nretraction "+l.events[0].ID)
}
