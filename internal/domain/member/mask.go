package member

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	emailAddress  = regexp.MustCompile(`[^\s@]+@[^\s@]+\.[^\s@.]{2,}`)
	digitRun      = regexp.MustCompile(`\+?\(?\d[\d ().-]{5,}\d`)
	chineseMobile = regexp.MustCompile(`^(86|0086)?1[3-9]\d{9}$`)
	isoDate       = regexp.MustCompile(`^(19|20)\d\d-[01]\d-[0-3]\d`)
)

// MaskID hides the middle of an id that is a phone number or an e-mail address,
// and returns any other id as it is.
func MaskID(id string) string {
	if strings.Contains(id, "@") {
		return emailAddress.ReplaceAllStringFunc(id, maskEmail)
	}
	if _, _, only := countDigits(id); only {
		return maskPhone(id)
	}
	return id
}

// MaskNickname hides phone numbers and e-mail addresses anywhere in a nickname.
func MaskNickname(nickname string) string {
	if strings.Contains(nickname, "@") {
		nickname = emailAddress.ReplaceAllStringFunc(nickname, maskEmail)
	}
	if digits, _, _ := countDigits(nickname); digits >= 10 || digits >= 7 && strings.Contains(nickname, "+") {
		nickname = digitRun.ReplaceAllStringFunc(nickname, maskPhone)
	}
	return nickname
}

func maskEmail(address string) string {
	_, first := utf8.DecodeRuneInString(address)
	return address[:first] + "***" + address[strings.LastIndexByte(address, '@'):]
}

// countDigits also reports whether text has the separators of a written phone
// number, and whether it has nothing else.
func countDigits(text string) (digits int, grouped, only bool) {
	only = true
	for i := range len(text) {
		switch c := text[i]; {
		case c >= '0' && c <= '9':
			digits++
		case c == ' ' || c == '-' || c == '.' || c == '(' || c == ')':
			grouped = true
		case c != '+':
			only = false
		}
	}
	return digits, grouped, only
}

// maskPhone masks an international number, a number written in groups, or a
// Chinese mobile number. Other bare digits are more likely a serial number.
func maskPhone(text string) string {
	count, grouped, _ := countDigits(text)
	international := strings.HasPrefix(strings.TrimPrefix(text, "("), "+")
	phone := count <= 15 && (international && count >= 7 ||
		count >= 10 && (grouped && !isoDate.MatchString(text) || chineseMobile.MatchString(text)))
	if !phone {
		return text
	}
	masked, shown := []byte(text), min(4, count-6)
	for i, fromEnd := len(masked)-1, 0; fromEnd < shown+4; i-- {
		if masked[i] >= '0' && masked[i] <= '9' {
			if fromEnd++; fromEnd > shown {
				masked[i] = '*'
			}
		}
	}
	return string(masked)
}
