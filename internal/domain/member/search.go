package member

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Search finds a text in others, in any letter case, without allocating.
type Search struct {
	text string
	// starts marks the bytes that a match can begin with.
	starts [256]bool
}

// NewSearch prepares to look for a text. The empty one is in every other.
func NewSearch(text string) *Search {
	s := &Search{text: text}
	first, _ := utf8.DecodeRuneInString(text)
	for r := unicode.SimpleFold(first); ; r = unicode.SimpleFold(r) {
		s.starts[string(r)[0]] = true
		if r == first {
			return s
		}
	}
}

// In reports whether within holds the text.
func (s *Search) In(within string) bool {
	if s.text == "" {
		return true
	}
	for i := 0; i+len(s.text) <= len(within); i++ {
		if s.starts[within[i]] && strings.EqualFold(within[i:i+len(s.text)], s.text) {
			return true
		}
	}
	return false
}
