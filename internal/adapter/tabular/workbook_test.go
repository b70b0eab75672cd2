package tabular

import (
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

// book builds a workbook, and fails its test on the first error.
type book struct {
	t *testing.T
	*excelize.File
}

func newBook(t *testing.T) book { return book{t, excelize.NewFile()} }

func (b book) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// put stores text, but a value that starts with # as a number.
func (b book) put(sheet string, line int, cells ...string) {
	_, err := b.NewSheet(sheet)
	b.must(err)
	for i, value := range cells {
		cell := fmt.Sprintf("%c%d", 'B'+i, line)
		if value[0] == '#' {
			b.must(b.SetCellDefault(sheet, cell, value[1:]))
		} else {
			b.must(b.SetCellStr(sheet, cell, value))
		}
	}
}

func (b book) format(cell, code string) {
	style, err := b.NewStyle(&excelize.Style{CustomNumFmt: &code})
	b.must(err)
	b.must(b.SetCellStyle("Sheet1", cell, cell, style))
}

func (b book) content() string {
	out, err := b.WriteToBuffer()
	b.must(err)
	return out.String()
}

func TestAWorkbookGivesWhatItsAuthorSaw(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "Steps in 2024")
	b.put("Sheet1", 3, "User ID", "Amount", "Metric", "Occurred At")
	b.put("Sheet1", 4, "#1", "#1234.5", "steps", "#45296.395833333336", "a note beside the table")
	b.format("B4", "00000")
	b.format("C4", "#,##0")
	b.format("E4", "dd/mm/yy")
	b.put("Sheet1", 7, "张三", "#-3", "steps", "2024/3/24")
	b.put("Notes", 1, "Nothing to import")
	clean := reads(t, cleanFile, Options{}, cleanEvents)
	same(t, "ids", fmt.Sprint(reads(t, b.content(), Options{}, cleanEvents).ids()), fmt.Sprint(clean.ids()))

	b.put("Sheet1", 8, "#1.3800138E10", "#0.30000000000000004", "steps", "#2.0240324E7")
	b.put("Sheet1", 9, "#7.0", "#1.234", "steps", "#45375")
	b.put("Sheet1", 11, "#1.1010119900307E+17", "#1", "steps", "#45375")
	l := &fakeService{}
	o := l.load(t, b.content(), Options{})
	same(t, "events", l.String(), cleanEvents+"\nscore 13800138000 0.3 steps 2024-03-23T16:00:00Z\nscore 7 1.234 steps 2024-03-23T16:00:00Z")
	mentions(t, fmt.Sprint(o.refusals), "[11: userId", "rounded")
}

func TestAmountsTypedAsTextFollowTheirSheetsDecimalMark(t *testing.T) {
	b := newBook(t)
	b.put("Sheet1", 1, "userId", "amount")
	b.put("Sheet1", 2, "A", "1.200")
	b.put("Sheet1", 3, "B", "12,5")
	opts := Options{Set: pairs("metric=m", "occurredAt=2024-01-05T00:00Z")}
	reads(t, b.content(), opts, "score A 1200 m 2024-01-05T00:00:00Z\nscore B 12.5 m 2024-01-05T00:00:00Z")
	b.put("Sheet1", 4, "C", "#0.5")
	reads(t, b.content(), opts, "score A 1200 m 2024-01-05T00:00:00Z\nscore B 12.5 m 2024-01-05T00:00:00Z\nscore C 0.5 m 2024-01-05T00:00:00Z")
	b.put("Sheet1", 4, "C", "0.5")
	halts(t, b.content(), opts, "line 2", "--decimal")
}

func TestAWorkbookMayCountDaysFrom1904(t *testing.T) {
	b, yes := newBook(t), true
	b.must(b.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &yes}))
	b.put("Sheet1", 1, "userId", "amount", "occurredAt")
	b.put("Sheet1", 2, "A", "#1", "#43834.5")
	reads(t, b.content(), Options{}, "score A 1 planting 2024-01-05T04:00:00Z")
}

func TestSeveralFittingSheetsNeedAChoice(t *testing.T) {
	b := newBook(t)
	for _, sheet := range []string{"North", "South"} {
		b.put(sheet, 1, "userId", "referrerId")
		b.put(sheet, 2, sheet, "A")
	}
	halts(t, b.content(), Options{}, `"North", "South"`, "--sheet")
	halts(t, b.content(), Options{Sheet: "West"}, `"Sheet1", "North", "South"`, "--sheet")
	halts(t, b.content(), Options{Type: "friendship"}, "needs friendId")
	reads(t, b.content(), Options{Sheet: "south"}, "referral South A")
	b.must(b.SetSheetVisible("South", false))
	reads(t, b.content(), Options{}, "referral North A")
}
