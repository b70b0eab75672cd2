package member

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"leaderboard/internal/domain/event"
)

// MaskID hides the middle of each phone number and e-mail address in an id, and
// returns any other id as it is.
func MaskID(id string) string {
	var m masker
	return m.mask(id)
}

// Mask returns a member's id and card as other members may see them. An avatar
// whose URL would give away what was masked is left out.
func Mask(id string, card event.Card) (string, event.Card) {
	m := masker{avatar: card.Avatar}
	id = m.mask(id)
	m.inNickname = true
	card.Nickname = m.mask(card.Nickname)
	card.Avatar = m.avatar
	if namedForMobile(card.Avatar) {
		card.Avatar = ""
	}
	return id, card
}

// masker masks the texts of one member. It runs for every entry of every list,
// so it allocates nothing for a plain text with nothing to hide.
type masker struct {
	// inNickname takes any long run of digits for a phone number. In an id, such
	// a run is more likely a serial number.
	inNickname bool
	// avatar is cleared when it is found to hold something that was hidden.
	avatar string
}

func (m *masker) mask(text string) string {
	if !m.inNickname && isOrdinaryID(text) {
		return text
	}
	plain := text
	digits, mayHaveAt, ascii := survey(text)
	if !ascii {
		plain = strings.Map(toASCII, text)
		digits, mayHaveAt, _ = survey(plain)
	}
	masked := plain
	if digits >= minMarkedDigits {
		masked = m.maskPhones(masked)
	}
	if mayHaveAt {
		m.checkAvatarForEmails(unescapeAt(plain))
		decoded := unescapeAt(masked)
		hidden := maskEmails(decoded)
		if hidden != decoded {
			masked = hidden
		}
	}
	if masked == plain {
		return text
	}
	return masked
}

func survey(text string) (digits int, mayHaveAt, ascii bool) {
	var bits byte
	for i := range len(text) {
		bits |= text[i]
		if isDigit(text[i]) {
			digits++
		}
	}
	return digits, strings.Contains(text, "@") || strings.Contains(text, "%"), bits < utf8.RuneSelf
}

// unescapeAt restores an @ that was URL-encoded once or twice.
func unescapeAt(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "%2540", "@"), "%40", "@")
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// toASCII turns full-width characters, and the digits of every script, into
// their ASCII forms.
func toASCII(r rune) rune {
	switch {
	case r < utf8.RuneSelf || r >= '一' && r <= '鿿':
		return r
	case r >= '！' && r <= '～':
		return r - '！' + '!'
	case r >= '①' && r <= '⑨':
		return r - '①' + '1'
	case r == '⓪':
		return '0'
	case r == '﹫':
		return '@'
	case r == '﹢' || r == '➕':
		return '+'
	case r == '。':
		return '.'
	case unicode.IsDigit(r):
		// Unicode keeps each set of digits together, from zero to nine.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		return '0' + (r-zero)%10
	}
	return r
}

// maskEmails leaves the first letter of each name that stands before @ and a domain.
func maskEmails(text string) string {
	before, name, after := cutEmail(text)
	if name == "" {
		return text
	}
	_, first := utf8.DecodeRuneInString(name)
	// In a list, the next name starts after the separator that ends this domain.
	next := strings.IndexAny(after, " ,;|/、@")
	if next < 0 || after[next] == '@' {
		return before + name[:first] + "***@" + maskEmails(after)
	}
	_, separator := utf8.DecodeRuneInString(after[next:])
	return before + name[:first] + "***@" + after[:next+separator] + maskEmails(after[next+separator:])
}

// cutEmail finds the first e-mail address. Its name reaches back to a space,
// and after begins with its domain. The name is empty if there is none.
func cutEmail(text string) (before, name, after string) {
	start := 0
	for i, r := range text {
		switch {
		case r == '@' && i > start && startsDomain(text[i+1:]):
			return text[:start], text[start:i], text[i+1:]
		case r == ' ' || r >= '\t' && r <= '\r':
			start = i + 1
		}
	}
	return text, "", ""
}

// startsDomain looks for a dot inside the first word, with two characters after it.
func startsDomain(text string) bool {
	end := strings.IndexAny(text, " \t\n\f\r@")
	if end >= 0 {
		text = text[:end]
	}
	_, labels, _ := strings.Cut(text[min(1, len(text)):], ".")
	for label := range strings.SplitSeq(labels, ".") {
		if utf8.RuneCountInString(label) >= 2 {
			return true
		}
	}
	return false
}
