package member

import "strings"

const uuidLength, walletLength = 36, 42

// isOrdinaryID is a shortcut for the commonest ids that have many digits and
// nothing to hide: UUIDs, wallet addresses, and numbers after at most one letter.
func isOrdinaryID(id string) bool {
	switch {
	case len(id) == uuidLength:
		return startsUUID(id)
	case len(id) == walletLength:
		return strings.HasPrefix(id, "0x") && countNonHex(id[2:]) == 0
	case len(id) < minMarkedDigits || len(id) >= 2*mobileDigits:
		return false
	case isLetter(id[0]):
		id = id[1:]
	}
	return allDigits(id) && !isChineseMobile(id)
}

func allDigits(text string) bool {
	for i := range len(text) {
		if !isDigit(text[i]) {
			return false
		}
	}
	return true
}

// hasSerialPrefix reports whether digits after this text are a serial number,
// as in D25122700018: it ends in a word of one letter, or of up to three capitals.
func hasSerialPrefix(before string) bool {
	prefix := lastLetters(before)
	return len(prefix) == 1 || len(prefix) > 1 && len(prefix) <= 3 && prefix == strings.ToUpper(prefix)
}

// lastLetters returns the ASCII letters that a text ends with.
func lastLetters(text string) string {
	start := len(text)
	for start > 0 && isLetter(text[start-1]) {
		start--
	}
	return text[start:]
}

// inGeneratedID reports whether a digit is part of a UUID, a hash or a wallet
// address, where digits can look like a phone number by chance.
func inGeneratedID(text string, at int) bool {
	for start := max(0, at-uuidLength+1); start <= min(at, len(text)-uuidLength); start++ {
		if startsUUID(text[start:]) {
			return true
		}
	}
	from, to := wordAround(text, at)
	word := strings.TrimPrefix(text[from:to], "0x")
	if len(word) < 16 {
		return false
	}
	letters, digitRuns := 0, 0
	for i := range len(word) {
		switch {
		case isLetter(word[i]):
			letters++
		case i == 0 || isLetter(word[i-1]):
			digitRuns++
		}
	}
	prefixed := len(word) < to-from
	isHex := countNonHex(word) == 0 && len(word)%4 == 0 && (letters > 0 || prefixed)
	isRandom := len(word) >= 26 && digitRuns >= 4 && letters >= 8
	return isHex || isRandom
}

// startsUUID takes a text of at least uuidLength bytes.
func startsUUID(text string) bool {
	return text[8] == '-' && text[13] == '-' && text[18] == '-' && text[23] == '-' && countNonHex(text[:uuidLength]) == len("----")
}

func countNonHex(text string) int {
	count := len(text)
	for i := range len(text) {
		count -= int(hexDigits[text[i]])
	}
	return count
}

// hexDigits has 1 for each hexadecimal digit. A branch on each byte of a random id would be slow.
var hexDigits = func() (table [256]uint8) {
	for _, c := range "0123456789abcdefABCDEF" {
		table[c] = 1
	}
	return table
}()

// wordAround returns the bounds of the ASCII letters and digits around a position.
func wordAround(text string, at int) (from, to int) {
	from, to = at, at
	for from > 0 && (isDigit(text[from-1]) || isLetter(text[from-1])) {
		from--
	}
	for to < len(text) && (isDigit(text[to]) || isLetter(text[to])) {
		to++
	}
	return from, to
}
