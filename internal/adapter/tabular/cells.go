package tabular

import (
	"errors"
	"fmt"
	"strings"

	"leaderboard/internal/domain/event"
)

// unwrap undoes what exporters put in a cell: a database's mark for no value,
// and the ="00001" that keeps a spreadsheet from dropping zeros.
func unwrap(cell string) string {
	if cell == "NULL" || cell == `\N` {
		return ""
	}
	if len(cell) >= 3 && strings.HasPrefix(cell, `="`) && strings.HasSuffix(cell, `"`) {
		return cell[2 : len(cell)-1]
	}
	return cell
}

// checkID fails on an id that is legal but most likely made by a spreadsheet or
// a script. Taken as it is, it would become a member and nobody would notice.
func checkID(cell string) error {
	const remedy = "; fix the file, or keep it with --verbatim"
	if exponentForm(cell) {
		return errors.New("looks like a long id that a spreadsheet has rounded" + remedy)
	}
	if whole, pointed := strings.CutSuffix(cell, ".0"); pointed && isDigits(whole) {
		return fmt.Errorf("looks like the id %s saved as a decimal%s", whole, remedy)
	}
	switch cell {
	case "null", "None", "NaN", "nan", "N/A", "n/a", "-":
		return errors.New("looks like a missing value" + remedy)
	case "Total", "TOTAL", "total", "Totals", "Grand Total", "Subtotal", "合计", "总计", "小计":
		return errors.New("looks like a row of totals" + remedy)
	}
	return nil
}

// isFormulaError matches what a spreadsheet leaves where a formula failed.
func isFormulaError(cell string) bool {
	switch cell {
	case "#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#CALC!":
		return true
	}
	return false
}

// maxSpellings bounds how many metrics of one file are compared.
const maxSpellings = 1000

// spellings holds a file's metrics, by their own spelling and by their folded one.
type spellings map[string]string

// check ends the import at "Steps" in a file that has "steps". The service would keep the
// two apart, and a board would silently miss one of them.
func (s spellings) check(name string) (string, error) {
	if s[name] == name {
		return name, nil
	}
	folded := fold(name)
	if folded == event.Planting {
		return event.Planting, nil
	}
	folded = strings.TrimSuffix(folded, ".")
	if first, seen := s[folded]; seen && first != name {
		return "", fatalError{fmt.Errorf("would be another metric than the %s above%s; spell them alike, or keep both with --verbatim", quote(first), hiddenDifference(name, first))}
	}
	if len(s) < maxSpellings {
		s[name], s[folded] = name, name
	}
	return name, nil
}

func parseBool(cell string) (string, error) {
	switch strings.ToLower(cell) {
	case "true", "t", "yes", "y", "1", "是":
		return "true", nil
	case "false", "f", "no", "n", "0", "否":
		return "false", nil
	}
	return "", errors.New("is not true or false")
}
