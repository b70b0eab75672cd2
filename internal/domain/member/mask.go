package member

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/width"
)

var (
	digitRun = regexp.MustCompile(`\+?\(?\d[\d ().-]{5,}\d`)
	// mobileOrDigits finds a mobile number that stands beside other digits.
	mobileOrDigits = regexp.MustCompile(`1[3-9]\d[ _.-]?\d{4}[ _.-]?\d{4,}|\d+`)
	isoDate        = regexp.MustCompile(`^(19|20)\d\d-[01]\d-[0-3]\d`)
)

// MaskID hides the middle of an id that is a phone number or an e-mail address,
// and returns any other id as it is.
func MaskID(id string) string {
	if strings.Contains(id, "@") {
		return maskEmails(id)
	}
	if _, _, only := countDigits(id); only {
		return maskPhone(id)
	}
	return id
}

// MaskNickname hides phone numbers and e-mail addresses anywhere in a nickname.
// One that is nothing but 10 to 15 digits is taken for a phone number too.
func MaskNickname(nickname string) string {
	plain := nickname
	if strings.Contains(nickname, "\xef\xbc") { // how full-width digits and signs begin
		plain = width.Fold.String(nickname)
	}
	masked := plain
	if strings.Contains(masked, "@") {
		masked = maskEmails(masked)
	}
	switch digits, _, _ := countDigits(masked); {
	case digits == len(masked) && digits >= 10 && digits <= 15:
		masked = hideMiddle(masked, digits)
	case digits >= 10 || digits >= 7 && strings.Contains(masked, "+"):
		masked = digitRun.ReplaceAllStringFunc(masked, maskPhone)
		masked = mobileOrDigits.ReplaceAllStringFunc(masked, func(run string) string {
			if count, _, _ := countDigits(run); count == 11 && startsMobile(run) {
				return hideMiddle(run, count)
			}
			return run
		})
	}
	if masked == plain {
		return nickname
	}
	return masked
}

const spaces = " \t\n\f\r"

// maskEmails leaves the first letter of each name that stands before @ and a domain.
func maskEmails(text string) string {
	before, after, found := strings.Cut(text, "@")
	if !found {
		return text
	}
	if name := strings.LastIndexAny(before, spaces) + 1; name < len(before) && startsDomain(after) {
		_, first := utf8.DecodeRuneInString(before[name:])
		return before[:name+first] + "***@" + maskEmails(after)
	}
	return before + "@" + maskEmails(after)
}

// startsDomain looks for a dot inside the first word, with two characters after it.
func startsDomain(text string) bool {
	if end := strings.IndexAny(text, spaces+"@"); end >= 0 {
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

func isChineseMobile(digits string) bool {
	country := len(digits) - 11
	return country >= 0 && slices.Contains([]string{"", "86", "0086"}, digits[:country]) && startsMobile(digits[country:])
}

func startsMobile(number string) bool { return number[0] == '1' && number[1] >= '3' }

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
		count >= 10 && (grouped && !isoDate.MatchString(text) || count == len(text) && isChineseMobile(text)))
	if !phone {
		return text
	}
	return hideMiddle(text, count)
}

// hideMiddle hides four of text's count digits, and shows at most four after them.
func hideMiddle(text string, count int) string {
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
