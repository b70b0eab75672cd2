package tabular

import (
	"errors"
	"regexp"
	"strings"
	"time"
)

var (
	errNotTime    = errors.New("is not a date or time; 2024-01-31 or 2024-01-31 09:30:00 is")
	errOtherOrder = errors.New("is not a date in the order given by --date-order")

	dateSigns = strings.NewReplacer(
		"年", "-", "月", "-", "日", " ", "号", " ", "时", ":", "時", ":", "点", ":", "分", ":", "秒", "",
		"上午", " am ", "下午", " pm ", "−", "-", "–", "-")
)

// calendar turns the times in a file into instants.
type calendar struct {
	// zone is for times that state none.
	zone     *time.Location
	from1904 bool
}

// parse returns the one instant that text means, in UTC.
func (cal calendar) parse(text string, allowed notations) (time.Time, notations, error) {
	if at, ok := cal.standard(text); ok {
		return at.UTC(), anyOrder, nil
	}
	c := scanner(toASCII(text, dateSigns))
	if at, ok := cal.counted(c); ok {
		return at.UTC(), anyOrder, nil
	}
	at, fits, err := cal.written(c, allowed)
	if errors.Is(err, errNotTime) {
		for _, form := range otherDateForms {
			if form.pattern.MatchString(string(c)) {
				return cal.written(scanner(form.pattern.ReplaceAllString(string(c), form.rewrite)), allowed)
			}
		}
	}
	return at, fits, err
}

// otherDateForms rewrites spellings that are not a day followed by a time.
var otherDateForms = []struct {
	pattern *regexp.Regexp
	rewrite string
}{
	// A year or a month alone is its first day.
	{regexp.MustCompile(`^((?:1[7-9]|2[01])\d\d)(?:\.0|-)?$`), "$1-01-01"},
	{regexp.MustCompile(`^(\d{4})[-/ ](\d\d?|[A-Za-z]{3,9})-?$`), "$1-$2-01"},
	{regexp.MustCompile(`^(\d\d?|[A-Za-z]{3,9})[-/ ,]+(\d{4})$`), "$2-$1-01"},
	// Wed Oct 10 20:19:24 +0000 2018, as date(1) and Twitter write it.
	{regexp.MustCompile(`^(?:[A-Za-z]{3} )?([A-Za-z]{3} +\d\d?) (\d\d?:\S+(?: \S+)?) (\d{4})$`), "$1 $3 $2"},
	// GMT+0800 (China Standard Time), as JavaScript does.
	{regexp.MustCompile(`^(.* GMT[-+]\d{4}) \(.*\)$`), "$1"},
}

// written reads a day, and any time after it.
func (cal calendar) written(c scanner, allowed notations) (time.Time, notations, error) {
	parts, ok := c.dateParts()
	if !ok {
		return time.Time{}, 0, errNotTime
	}
	clock, err := c.clock()
	if err != nil {
		return time.Time{}, 0, err
	}
	// A leading four-digit year or a month's name leaves no doubt, whatever
	// order the file's other dates have.
	unambiguous := len(parts[0].digits) == 4 || parts[0].month+parts[1].month != 0
	agreed := agreement[time.Time]{allowed: allowed}
	for _, order := range [...]notations{dayFirst, monthFirst, yearFirst} {
		d, ok := parts.in(order)
		if ok && unambiguous {
			return cal.instant(d, clock).UTC(), anyOrder, nil
		}
		if ok {
			agreed.add(order, cal.instant(d, clock).UTC())
		}
	}
	return agreed.result(errNotTime, errOtherOrder)
}

// standard reads the two spellings that large exports use, several times faster
// than the general parser.
func (cal calendar) standard(text string) (time.Time, bool) {
	const dayEnd = len(time.DateOnly)
	if len(text) < len(time.DateTime) || text[4] != '-' || text[dayEnd] != 'T' && text[dayEnd] != ' ' {
		return time.Time{}, false
	}
	if len(text) > len(time.DateTime) {
		at, err := time.Parse(time.RFC3339, text)
		return at, err == nil
	}
	wall, err := time.Parse(time.RFC3339, text[:dayEnd]+"T"+text[dayEnd+1:]+"Z")
	return cal.local(wall), err == nil
}

// counted reads a time that is a count from an epoch. Its length tells the
// unit; the lengths left out are those of dates written without separators.
func (cal calendar) counted(c scanner) (time.Time, bool) {
	whole, billionths := c.digits(), 0
	if c.accept(".") || c.accept(",") {
		billionths = c.billionths()
	}
	if c != "" || whole == "" || whole[0] == '0' {
		return time.Time{}, false
	}
	switch n := len(whole); {
	case n == 5:
		epoch := date{1899, time.December, 30}
		if cal.from1904 {
			epoch = date{1904, time.January, 1}
		}
		epoch.day += number(whole)
		sinceMidnight := (time.Duration(billionths) * 24 * 60 * 60).Round(time.Second)
		return cal.instant(epoch, clock{sinceMidnight: sinceMidnight}), true
	case n == 9 || n == 10:
		return time.Unix(int64(number(whole)), int64(billionths)), true
	case n == 12 && whole > "21", n == 13, n == 15, n == 16, n == 18, n == 19:
		seconds := 9 + n%3
		rest := scanner(whole[seconds:])
		return time.Unix(int64(number(whole[:seconds])), int64(rest.billionths())), true
	}
	return time.Time{}, false
}

type date struct {
	year  int
	month time.Month
	day   int
}

func (cal calendar) instant(d date, c clock) time.Time {
	wall := time.Date(d.year, d.month, d.day, 0, 0, 0, 0, time.UTC).Add(c.sinceMidnight)
	if c.zoned {
		return wall.Add(-c.offset)
	}
	return cal.local(wall)
}

// local finds when the zone's clocks show what wall shows in UTC.
func (cal calendar) local(wall time.Time) time.Time {
	year, month, day := wall.Date()
	hour, minute, second := wall.Clock()
	at := time.Date(year, month, day, hour, minute, second, wall.Nanosecond(), cal.zone)
	// A time that a clock change skipped moves forward. Moving back would put a
	// skipped midnight on the day before.
	_, offset := at.Zone()
	return at.Add(max(0, wall.Sub(at)-time.Duration(offset)*time.Second))
}

// datePart is a number or a month's name.
type datePart struct {
	digits string
	month  time.Month
}

type dateParts [3]datePart

func (c *scanner) dateParts() (parts dateParts, ok bool) {
	start := *c
	if n := len(c.digits()); n == 8 || n == 12 || n == 14 {
		*c = start[8:]
		return dateParts{{digits: string(start[:4])}, {digits: string(start[4:6])}, {digits: string(start[6:8])}}, true
	}
	*c = start
	if !isWeekday(c.letters()) {
		*c = start
	}
	for i := range parts {
		c.skip(" -/.,")
		if i == 0 && *c != start && !isLetter(start) {
			return parts, false
		}
		parts[i].digits = c.digits()
		if parts[i].digits != "" {
			_ = c.accept("st") || c.accept("nd") || c.accept("rd") || c.accept("th")
			continue
		}
		parts[i].month = monthNamed(c.letters())
		if parts[i].month == 0 {
			return parts, false
		}
	}
	return parts, true
}

func isLetter(c scanner) bool { return c.letters() != "" }

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}

func isWeekday(word string) bool {
	for day := time.Sunday; word != "" && day <= time.Saturday; day++ {
		if abbreviates(word, day.String()) {
			return true
		}
	}
	return false
}

func monthNamed(word string) time.Month {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return month
		}
	}
	return 0
}

// in reads the parts in one order, if that gives a day of the calendar.
func (p dateParts) in(order notations) (date, bool) {
	year, month, day := p[2].digits, p[1], p[0].digits
	switch order {
	case monthFirst:
		month, day = p[0], p[1].digits
	case yearFirst:
		year, day = p[0].digits, p[2].digits
	}
	if len(year) != 2 && len(year) != 4 || len(month.digits) > 2 || len(day) > 2 {
		return date{}, false
	}
	d := date{number(year), month.month + time.Month(number(month.digits)), number(day)}
	if len(year) == 2 {
		// 69 to 99 lie in the 1900s, as in POSIX.
		d.year = 1969 + (d.year+31)%100
	}
	_, realMonth, realDay := time.Date(d.year, d.month, d.day, 0, 0, 0, 0, time.UTC).Date()
	return d, realMonth == d.month && realDay == d.day
}

func (c *converter) time(written string) (string, error) {
	if written == c.lastTime[0] {
		return c.lastTime[1], nil
	}
	if sent, ok := inSameMinute(written, c.lastTime); ok {
		return sent, nil
	}
	plain := written
	if c.src.dialect == sheetCells {
		plain = wholeNumber(written)
	}
	at, err := c.times.read(plain, c.src)
	if err != nil {
		return "", err
	}
	c.lastTime = [2]string{written, at.Format(time.RFC3339Nano)}
	return c.lastTime[1], nil
}

// inSameMinute spares parsing a time such as 2024-01-05 09:30:15 that differs from a
// known one, given as written and as sent, only in its seconds.
func inSameMinute(written string, known [2]string) (sent string, ok bool) {
	const from, to = len("2006-01-02 15:04:"), len(time.DateTime)
	if len(written) < to || len(known[0]) < to || written[:from] != known[0][:from] || written[to:] != known[0][to:] {
		return "", false
	}
	seconds := written[from:to]
	isStandard := written[4] == '-' && written[from-4] == ':' && written[from-1] == ':'
	// An old zone's offset can have seconds of its own.
	if !isStandard || !isDigits(seconds) || seconds >= "60" || known[0][from:to] != known[1][from:to] {
		return "", false
	}
	return known[1][:from] + seconds + known[1][to:], true
}
