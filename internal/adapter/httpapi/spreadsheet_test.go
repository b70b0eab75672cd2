package httpapi

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"

	"leaderboard/internal/domain/event"
)

// reopened saves a spreadsheet as a workbook and opens that.
func reopened(t *testing.T, s spreadsheet, rowsPerSheet int) *excelize.File {
	t.Helper()
	book := excelize.NewFile()
	if err := s.fill(book, rowsPerSheet); err != nil {
		t.Fatal(err)
	}
	file, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	book, err = excelize.OpenReader(file)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

func TestAWorkbookAltersNoValue(t *testing.T) {
	texts := []cell{
		idCell("007"), idCell("+8613812345678"), idCell("110101199003071234"), idCell("_x0041_"), idCell(" 1e5 "),
		textCell("张三"), textCell("=1+1"), textCell("<a&b>"), amountCell(event.MaxAmount - 1),
	}
	numbers := []cell{countCell(0), amountCell(-125_000), amountCell(1), amountCell(event.MaxAmount), amountCell(999_999_999_999_999)}
	for _, want := range slices.Concat(texts, numbers) {
		book := reopened(t, spreadsheet{[]string{"value"}, slices.Values([][]cell{{want}})}, excelize.TotalRows)
		got, _ := book.GetCellValue("Sheet1", "A2", excelize.Options{RawCellValue: true})
		kind, _ := book.GetCellType("Sheet1", "A2")
		if isText := kind == excelize.CellTypeInlineString; got != want.text || isText != slices.Contains(texts, want) {
			t.Errorf("%q is read as %q; as text: %t", want.text, got, isText)
		}
	}
}

func TestRowsThatDoNotFitASheetGoOnInTheNext(t *testing.T) {
	rows := [][]cell{{rankCell(1)}, {rankCell(2)}, {rankCell(3)}, {rankCell(4)}}
	book := reopened(t, spreadsheet{[]string{"rank"}, slices.Values(rows)}, 3)
	var got [][][]string
	for _, sheet := range book.GetSheetList() {
		rows, _ := book.GetRows(sheet)
		got = append(got, rows)
	}
	if diff := cmp.Diff([][][]string{{{"rank"}, {"1"}, {"2"}}, {{"rank"}, {"3"}, {"4"}}}, got); diff != "" {
		t.Error(diff)
	}
}

func TestCSVGuardsFormulasAndKeepsSignedNumbers(t *testing.T) {
	var got strings.Builder
	rows := [][]cell{{idCell("+8613812345678"), idCell("=A1"), textCell("+1"), amountCell(-event.One), rankCell(0)}}
	if err := (spreadsheet{[]string{"a", "b", "c", "d", "e"}, slices.Values(rows)}).writeCSV(&got, true); err != nil {
		t.Fatal(err)
	}
	if want := "\xef\xbb\xbfa,b,c,d,e\n+8613812345678,'=A1,'+1,-1,\n"; got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
