package tabular

import (
	"errors"
	"strings"

	"leaderboard/internal/domain/event"
)

var (
	errNotNumber = errors.New("is not a number")
	errOtherMark = errors.New("is not a number with the decimal mark given by --decimal")

	numberSigns = strings.NewReplacer("−", "-", "–", "-", "’", "'")
)

// parseNumber rewrites an amount as event.ParseAmount reads it. It accepts
// either decimal mark, grouped thousands, an exponent, and a minus written
// first, last or as brackets.
func parseNumber(text string, allowed notations) (string, notations, error) {
	sign, digits := cutSign(toASCII(text, numberSigns))
	agreed := agreement[string]{allowed: allowed}
	for _, mark := range [...]notations{decimalPoint, decimalComma} {
		if plain, ok := ungroup(digits, mark); ok {
			agreed.add(mark, sign+plain)
		}
	}
	return agreed.result(errNotNumber, errOtherMark)
}

func cutSign(text string) (sign, rest string) {
	switch last := len(text) - 1; {
	case last < 1:
		return "", text
	case text[0] == '-':
		return "-", text[1:]
	case text[last] == '-':
		return "-", text[:last]
	case text[0] == '(' && text[last] == ')':
		return "-", text[1:last]
	}
	return "", strings.TrimPrefix(text, "+")
}

// ungroup reads an unsigned number under one decimal mark.
func ungroup(text string, notation notations) (plain string, ok bool) {
	mark, groupMarks := ".", ", '"
	if notation == decimalComma {
		mark, groupMarks = ",", ". '"
	}
	c := scanner(text)
	plain = c.digits()
	if c != "" && strings.Contains(groupMarks, string(c[:1])) {
		if plain == "" || len(plain) > 3 || plain[0] == '0' {
			return "", false
		}
		// Groups of two come before the last one in Indian numbers.
		group := ""
		for separator := string(c[:1]); c.accept(separator); plain += group {
			group = c.digits()
			if len(group) != 2 && len(group) != 3 {
				return "", false
			}
		}
		if len(group) != 3 {
			return "", false
		}
	}
	if c.accept(mark) {
		if fraction := c.digits(); fraction != "" {
			plain = "0" + plain + "." + fraction
		}
	}
	exponent := string(c)
	if c.accept("e") {
		_ = c.accept("+") || c.accept("-")
		return plain + exponent, plain != "" && isDigits(string(c))
	}
	return plain + exponent, plain != "" && c == ""
}

// storedNumber reads a JSON number or a spreadsheet's numeric cell, which have
// a decimal point in every locale.
func storedNumber(text string, d dialect) (event.Amount, error) {
	value, err := event.ParseAmount(text)
	if err != nil && d == sheetCells {
		return event.ParseAmount(withoutNoise(text))
	}
	return value, err
}
