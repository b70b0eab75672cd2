package e2e

import (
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
