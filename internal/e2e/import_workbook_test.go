package e2e

import (
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

func TestAWorkbooksNumberIsNotReadLikeTheTextBesideIt(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s, book := site.withPoints("C=1"), excelize.NewFile()
		same(t, "the header", book.SetSheetRow("Sheet1", "A1", &[]string{"userId", "amount"}), nil)
		same(t, "a row", book.SetSheetRow("Sheet1", "A2", &[]string{"A", ""}), nil)
		same(t, "its number", book.SetCellValue("Sheet1", "B2", 1.125), nil)
		same(t, "a row of text", book.SetSheetRow("Sheet1", "A3", &[]string{"B", "12,5"}), nil)
		file := savedFile(t, sure(book.WriteToBuffer()).String())
		s.imports([]string{file, "--set=metric=points", "--set=occurredAt=2026-03-11"}, 0, "imported: 2")
		s.shows("points", "1:B=12.5 2:A=1.125 3:C=1")
	})
}

func TestAmountsThatTheReleaseMisreadAreUndoneAndNotAddedTo(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s, book := site.withPoints(""), excelize.NewFile()
		same(t, "the header", book.SetSheetRow("Sheet1", "A1", &[]string{"userId", "amount", "order"}), nil)
		same(t, "a row of text", book.SetSheetRow("Sheet1", "A2", &[]string{"B", "12,5", "o1"}), nil)
		same(t, "a row", book.SetSheetRow("Sheet1", "A3", &[]string{"A", "", "o2"}), nil)
		same(t, "its number", book.SetCellValue("Sheet1", "B3", 1.125), nil)
		workbook := savedFile(t, sure(book.WriteToBuffer()).String())
		lines := savedFile(t, `{"userId":"B","amount":"12,5"}`+"\n"+`{"userId":"A","amount":"1.125"}`)
		for i, c := range []struct{ file, flag, misread, right string }{
			{workbook, "--type=score", "1125", "1:B=12.5 2:A=1.125"},
			{workbook, "--map=id=order", "1125", "1:B=12.5 2:A=1.125"},
			{lines, "--type=score", "1.125", "1:A=1125 2:B=12.5"},
		} {
			with := func(args ...string) []string {
				return append(args, c.flag, "--set=metric=points", fmt.Sprint("--set=occurredAt=2026-03-0", i+1))
			}
			// Ids follow from the values, so this stores what the release did.
			s.imports(with(savedFile(t, "userId,amount,order\nB,12.5,o1\nA,"+c.misread+",o2\n")), 0, "imported: 2")
			s.imports(with(c.file), 1, "misread", "--retract", "--id-prefix")
			s.imports(with(c.file, "--retract"), 0, "retracted: 2")
			s.imports(with(c.file), 1, "--id-prefix")
			s.shows("points", "")
			s.imports(with(c.file, "--id-prefix=v2-"), 0, "imported: 2")
			s.imports(with(c.file, "--id-prefix=v2-"), 0, "imported: 0")
			s.shows("points", c.right)
			s.imports(with(c.file, "--id-prefix=v2-", "--retract"), 0, "retracted: 2")
		}
	})
}
