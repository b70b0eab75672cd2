package member

import (
	"bytes"
	"net/url"
	"strings"
	"unicode"
)

// checkAvatarForPhone takes a number's digits. The last eight hold the hidden
// ones, and are the same with any prefix and any separators.
func (m *masker) checkAvatarForPhone(digits []byte) {
	if m.avatar == "" {
		return
	}
	inURL := make([]byte, 0, 64)
	for _, r := range unescaped(m.avatar) {
		r = toASCII(r)
		if r >= '0' && r <= '9' {
			inURL = append(inURL, byte(r))
		}
	}
	if bytes.Contains(inURL, digits[max(0, len(digits)-8):]) {
		m.avatar = ""
	}
}

// checkAvatarForEmails looks for the name of each address in text, as whole words
// with any punctuation, and for any address at the same domain.
func (m *masker) checkAvatarForEmails(text string) {
	if m.avatar == "" {
		return
	}
	_, name, after := cutEmail(text)
	if name == "" {
		return
	}
	// The host is left out: it is not the member's, and may share a word with their name.
	_, location, _ := strings.Cut(m.avatar, "//")
	location = strings.ToLower(unescaped(location[max(0, strings.IndexAny(location, "/?#")):]))
	// What stands before the last of these signs is a label, as in "mailto:".
	name = strings.ToLower(name[strings.LastIndexAny(name, ":|,;/<([")+1:])
	domain, _, _ := strings.Cut(strings.ToLower(after), ".")
	if holdsWords(location, name) || strings.Contains(location, "@"+domain+".") {
		m.avatar = ""
	}
	m.checkAvatarForEmails(after)
}

// holdsWords ignores punctuation. A short phrase must stand apart, so that "ann"
// is not found in "banner".
func holdsWords(text, phrase string) bool {
	const distinctive = 6
	joint := ""
	if len(phrase) < distinctive {
		joint = " "
	}
	words := func(s string) string {
		parts := strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		return joint + strings.Join(parts, joint) + joint
	}
	return strings.Contains(words(text), words(phrase))
}

// unescaped decodes twice, for a URL that an image proxy has put inside its own.
func unescaped(address string) string {
	for pass := 0; pass < 2 && strings.Contains(address, "%"); pass++ {
		decoded, err := url.PathUnescape(address)
		if err != nil {
			break
		}
		address = decoded
	}
	return address
}

// namedForMobile reports whether a word of the URL is a Chinese mobile number,
// which is private even when the member's id and nickname do not hold it.
func namedForMobile(avatar string) bool {
	// Every run that is long enough covers one of the bytes that this steps on.
	for i := mobileDigits - 1; i < len(avatar); i += mobileDigits {
		if !isDigit(avatar[i]) {
			continue
		}
		from, to := wordAround(avatar, i)
		word := avatar[from:to]
		if allDigits(word) && isChineseMobile(word) {
			return true
		}
	}
	return false
}
