package member

import (
	"slices"
	"strings"
	"unicode"
)

const (
	// minMarkedDigits is the shortest number after a plus sign or a label such as "tel".
	minMarkedDigits = 7
	// minDigits is the shortest number that nothing marks as one.
	minDigits = 10
	// maxDigits is the longest number that E.164 allows.
	maxDigits    = 15
	mobileDigits = 11
)

// group is an unbroken run of digits, as offsets into a text.
type group struct{ from, to int }

func (g group) size() int { return g.to - g.from }

// phoneScan finds the phone numbers of one text. It splits the text into
// sequences: groups of digits with only separators between them. A sequence may
// hold several numbers, and other digits too.
type phoneScan struct {
	masker
	text string
	// masked is nil until something is hidden.
	masked []byte
}

func (m *masker) maskPhones(text string) string {
	s := phoneScan{masker: *m, text: text}
	sequence := make([]group, 0, 8)
	for i := 0; i < len(text); i++ {
		if !isDigit(text[i]) {
			continue
		}
		g := group{i, i}
		for g.to < len(text) && isDigit(text[g.to]) {
			g.to++
		}
		if len(sequence) > 0 && !s.isSeparator(text[sequence[len(sequence)-1].to:i]) {
			s.maskSequence(sequence)
			sequence = sequence[:0]
		}
		sequence, i = append(sequence, g), g.to
	}
	s.maskSequence(sequence)
	if s.masked == nil {
		return text
	}
	m.avatar = s.avatar
	return string(s.masked)
}

// isSeparator accepts up to three spaces, punctuation marks or symbols, and any
// number of invisible characters. A plus sign starts a new number, and a colon a
// new part of an id.
func (s *phoneScan) isSeparator(gap string) bool {
	visible := 0
	for _, r := range gap {
		switch {
		case r == '+' || r == '@' || r == ':' && !s.inNickname:
			return false
		case r == 'ー' || r == '一': // letters that are typed for a dash
			visible++
		case unicode.IsLetter(r):
			return false
		case r <= unicode.MaxASCII || !unicode.In(r, unicode.Cf, unicode.M):
			visible++
		}
	}
	return visible <= 3
}

// maskSequence first takes the numbers whose shape shows where they start and
// end, and then looks at what lies between those.
func (s *phoneScan) maskSequence(groups []group) {
	if countDigits(groups) < minMarkedDigits {
		return
	}
	cut := s.endOfFirstNumber(groups)
	if cut > 0 {
		s.maskSequence(groups[:cut])
		s.maskSequence(groups[cut:])
		return
	}
	rest := 0
	for i := 0; i < len(groups); {
		length, isPhone := s.recognize(groups[i:])
		if length == 0 {
			i++
			continue
		}
		s.maskUnrecognized(groups[rest:i])
		if isPhone {
			s.hide(groups[i : i+length])
		} else {
			s.maskJoined(groups[i])
		}
		i += length
		rest = i
	}
	s.maskUnrecognized(groups[rest:])
}

// endOfFirstNumber returns how many groups the first of several numbers has, or 0
// if that is not clear. Without it, the end of one number and the start of the
// next could be taken for a third.
func (s *phoneScan) endOfFirstNumber(groups []group) int {
	if countDigits(groups) < 2*minDigits {
		return 0
	}
	half := len(groups) / 2
	if s.inNickname && slices.EqualFunc(groups[:half], groups[half:], func(a, b group) bool { return a.size() == b.size() }) {
		return half
	}
	length := shortestNumber(groups)
	if s.text[groups[0].from] == '0' && countDigits(groups[length:]) >= minDigits {
		return length
	}
	return 0
}

// shortestNumber returns how many groups it takes to reach minDigits, which they must have.
func shortestNumber(groups []group) int {
	length := 1
	for countDigits(groups[:length]) < minDigits {
		length++
	}
	return length
}

// recognize returns how many groups at the start make up something of a known
// shape, and whether that is one phone number.
func (s *phoneScan) recognize(groups []group) (length int, isPhone bool) {
	first := groups[0]
	switch {
	case first.size() > maxDigits:
		return 1, false
	case s.startsDate(groups):
		return 3, false
	case len(groups) >= 3 && first.size() == 3 && groups[1].size() == 3 && groups[2].size() == 4 && s.text[first.from] >= '2':
		return 3, true // North American
	}
	digits := make([]byte, 0, maxDigits)
	for i, g := range groups {
		if len(digits)+g.size() > maxDigits {
			break
		}
		digits = append(digits, s.text[g.from:g.to]...)
		if isChineseMobile(string(digits)) {
			return i + 1, true
		}
	}
	if s.inNickname && first.size() >= minDigits && !hasSerialPrefix(s.text[:first.from]) {
		return 1, true
	}
	return 0, false
}

// startsDate looks for a year, month and day, such as 2024-01-15.
func (s *phoneScan) startsDate(groups []group) bool {
	if len(groups) < 3 || groups[0].size() != 4 || groups[1].size() != 2 || groups[2].size() != 2 {
		return false
	}
	part := func(i int) string { return s.text[groups[i].from:groups[i].to] }
	return part(0) >= "1900" && part(0) < "2100" && part(1) <= "12" && part(2) <= "31" &&
		!endsWithPhoneMark(s.text[:groups[0].from])
}

// maskUnrecognized masks groups that have no known shape, if their context or
// their grouping says that they are phone numbers.
func (s *phoneScan) maskUnrecognized(groups []group) {
	count := countDigits(groups)
	if count < minMarkedDigits {
		return
	}
	before, after := s.text[:groups[0].from], s.text[groups[len(groups)-1].to:]
	marked := endsWithPhoneMark(before)
	if !marked && (count < minDigits || !strings.HasPrefix(after, "@") && !s.groupedLikePhone(groups)) {
		return
	}
	for count > maxDigits {
		length := shortestNumber(groups)
		s.hide(groups[:length])
		groups = groups[length:]
		count = countDigits(groups)
	}
	if count >= minMarkedDigits {
		s.hide(groups)
	}
}

// groupedLikePhone is stricter for an id, where ORD-2024-000123 is no phone number.
func (s *phoneScan) groupedLikePhone(groups []group) bool {
	if len(groups) == 1 {
		return false
	}
	first, last := groups[0], groups[len(groups)-1]
	written := s.text[first.from:last.to]
	switch {
	case s.inNickname:
		return true
	case strings.ContainsFunc(written, func(r rune) bool { return r == ')' || unicode.IsSpace(r) }):
		return true
	case first.from > 0 && isLetter(s.text[first.from-1]): // a numbered name, such as shop1_234567890
		return false
	case written[0] == '0' && strings.Trim(written[:min(3, first.size())], "0") != "": // a trunk or exit prefix
		return true
	case countDigits(groups) > maxDigits:
		return false
	case len(groups) == 2 && first.size() <= 3 && last.size() <= minDigits && s.text[last.from] >= '2': // a country code
		return true
	}
	// An id of nothing but groups, as a phone number is written.
	return !strings.ContainsFunc(s.text, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("_/:|#", r) })
}

// maskJoined masks numbers that stand in a longer run of digits. An id must
// consist of them, since a long serial number can start like one.
func (s *phoneScan) maskJoined(g group) {
	run := s.text[g.from:g.to]
	if len(run) <= maxDigits {
		return
	}
	for _, size := range [...]int{mobileDigits, mobileDigits + len("86"), minDigits} {
		isNumber := isChineseMobile
		if size == minDigits {
			isNumber = func(n string) bool { return s.inNickname && n[0] >= '2' && n[3] >= '2' }
		}
		whole := len(run)%size == 0
		for at := 0; whole && at < len(run); at += size {
			whole = isNumber(run[at : at+size])
		}
		if whole {
			for at := g.from; at < g.to; at += size {
				s.hide([]group{{at, at + size}})
			}
			return
		}
	}
	for _, end := range [...]group{{g.from, g.from + mobileDigits}, {g.to - mobileDigits, g.to}} {
		if s.inNickname && isChineseMobile(s.text[end.from:end.to]) {
			s.hide([]group{end})
		}
	}
}

// hide masks four digits of a number, and shows at most four after them.
func (s *phoneScan) hide(number []group) {
	from, to := number[0].from, number[len(number)-1].to
	if inGeneratedID(s.text, from) && inGeneratedID(s.text, to-1) {
		return
	}
	if s.masked == nil {
		s.masked = []byte(s.text)
	}
	count := countDigits(number)
	firstShown := count - min(4, count-6)
	digits := make([]byte, 0, maxDigits)
	for i := from; i < to; i++ {
		if !isDigit(s.text[i]) {
			continue
		}
		if len(digits) >= firstShown-4 && len(digits) < firstShown {
			s.masked[i] = '*'
		}
		digits = append(digits, s.text[i])
	}
	s.checkAvatarForPhone(digits)
}

func countDigits(groups []group) (count int) {
	for _, g := range groups {
		count += g.size()
	}
	return count
}

func isChineseMobile(digits string) bool {
	country := len(digits) - mobileDigits
	return country >= 0 && digits[country] == '1' && digits[country+1] >= '3' &&
		slices.Contains([]string{"", "0", "86", "086", "0086"}, digits[:country])
}

// endsWithPhoneMark looks for a plus sign or a word that announces a phone
// number, with only punctuation after it.
func endsWithPhoneMark(before string) bool {
	before = strings.TrimRightFunc(before, func(r rune) bool { return r != '+' && r != '*' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	word := lastLetters(before)
	if word == "" {
		return slices.ContainsFunc([]string{"+", "电话", "手机", "手机号"}, func(mark string) bool { return strings.HasSuffix(before, mark) })
	}
	var lower [len("telephone")]byte
	if len(word) > len(lower) {
		return false
	}
	for i := range len(word) {
		lower[i] = word[i] | ('a' - 'A')
	}
	switch string(lower[:len(word)]) {
	case "tel", "telephone", "phone", "ph", "mobile", "mob", "cell", "call", "sms", "msisdn", "whatsapp", "wa":
		return true
	}
	return false
}
