package tabular

import (
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// scanner is the unread part of a value.
type scanner string

func (c *scanner) take(wanted func(byte) bool) string {
	rest, n := string(*c), 0
	for n < len(rest) && wanted(rest[n]) {
		n++
	}
	*c = scanner(rest[n:])
	return rest[:n]
}

func (c *scanner) digits() string { return c.take(func(b byte) bool { return '0' <= b && b <= '9' }) }

func (c *scanner) letters() string {
	return c.take(func(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' })
}

// skip passes any run of these ASCII characters.
func (c *scanner) skip(chars string) { *c = scanner(strings.TrimLeft(string(*c), chars)) }

// accept passes word, in either case, if it comes next.
func (c *scanner) accept(word string) bool {
	found := len(*c) >= len(word) && strings.EqualFold(string((*c)[:len(word)]), word)
	if found {
		*c = (*c)[len(word):]
	}
	return found
}

func isDigits(text string) bool {
	c := scanner(text)
	return c.digits() != "" && c == ""
}

// number converts digits, which must be too few to overflow. "" gives 0.
func number(digits string) (n int) {
	for i := range len(digits) {
		n = n*10 + int(digits[i]-'0')
	}
	return n
}

// exponentForm matches a number as a spreadsheet shortens it: 1.38E+10, 1.38E10
// or 1E+10. A plain 1E10 could well be a hexadecimal id.
func exponentForm(text string) bool {
	c := scanner(text)
	if len(c.digits()) != 1 {
		return false
	}
	pointed := c.accept(".") && c.digits() != ""
	return c.accept("e") && (c.accept("+") || pointed) && isDigits(string(c))
}

// toASCII narrows full-width characters and special spaces, then swaps signs.
func toASCII(text string, signs *strings.Replacer) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return text
	}
	return signs.Replace(width.Narrow.String(specialSpaces.Replace(text)))
}

var specialSpaces = strings.NewReplacer("\u00a0", " ", "\u2009", " ", "\u202f", " ")
