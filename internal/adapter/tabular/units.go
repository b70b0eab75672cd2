package tabular

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/currency"
)

// unit is what is written beside a number, in one spelling for each meaning.
type unit struct {
	name            string
	currency, known bool
}

var (
	// Each line gives a unit's name, then its other spellings in lower case.
	currencySpellings = []string{
		"USD us$ $us u$s 美元", "EUR € euro euros 欧元", "GBP £", "CNY rmb cn¥ 人民币 块 yuan", "JPY jp¥ 円 日元", "KRW ₩ 원", "INR ₹", "BRL r$",
		"HKD hk$ 港元 港币", "TWD nt$", "CAD c$ ca$", "AUD a$ au$", "NZD nz$", "SGD s$", "MXN mx$", "PLN zł", "CZK kč", "RUB ₽ руб р", "UAH ₴ грн",
		"TRY ₺ tl", "VND ₫ đ", "THB ฿", "PHP ₱", "NGN ₦", "ILS ₪", "IDR rp", "MYR rm", "CHF fr sfr", "$ dollar dollars", "元 圆", "kr", "Rs",
	}
	measureSpellings = []string{
		"points point pts pt 分 积分", "km kms 公里 千米", "mi mile miles", "kg kgs 公斤 千克", "g 克", "lb lbs", "cm", "ft", "kcal 千卡",
		"s sec secs second seconds 秒", "ms", "min mins minute minutes 分钟", "h hr hrs hour hours 小时", "days day 天",
		"steps step 步", "trees tree 棵", "pcs pc 个 件", "次", "米", "xp",
	}
	unitsBySpelling = indexUnits()

	// sharedSigns lists the currencies that a sign can stand for.
	sharedSigns = map[string][]string{
		"$": {"USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP"}, "¥": {"CNY", "JPY", "元"},
		"元": {"CNY", "TWD"}, "kr": {"SEK", "NOK", "DKK", "ISK"}, "Rs": {"INR", "PKR", "LKR", "NPR"},
	}

	// notUnits change a number's size or sign, or make it something other than an amount.
	notUnits = regexp.MustCompile(`^(?i:[kbew]|mm|mn|bn|mio|mil|mln|mrd|thousands?|[mb]illions?|lakhs?|lacs?|crores?|cr|dr|db|credit|debit|st|nd|rd|th|am|pm|[十百千万亿萬億].*)$`)

	errNotUnit = errors.New("is not a plain number; write it in full, with a minus if it is negative")
)

func indexUnits() map[string]unit {
	units := map[string]unit{}
	for i, line := range slices.Concat(currencySpellings, measureSpellings) {
		spellings := strings.Fields(line)
		for _, spelling := range spellings {
			units[strings.ToLower(spelling)] = unit{name: spellings[0], currency: i < len(currencySpellings), known: true}
		}
	}
	return units
}

func unitNamed(word string) unit {
	if u, known := unitsBySpelling[strings.ToLower(word)]; known {
		return u
	}
	if isCurrencyCode(word) || strings.ContainsFunc(word, func(r rune) bool { return unicode.Is(unicode.Sc, r) }) {
		return unit{name: word, currency: true, known: true}
	}
	return unit{name: strings.ToLower(word)}
}

func isCurrencyCode(word string) bool {
	code, err := currency.ParseISO(word)
	return err == nil && code.String() == word
}

// agrees reports whether two units can be the same.
func (u unit) agrees(other unit) bool {
	return u.name == other.name || slices.Contains(sharedSigns[u.name], other.name) || slices.Contains(sharedSigns[other.name], u.name)
}

var (
	// withUnit captures a number's signs and words: -$4,000 or (12.50 EUR) or Rs. 100.
	withUnit = regexp.MustCompile(`^([-+(]?) *(?:([\pL\p{Sc}]+)\.?)? *([-+(]?) *([.,]?\d(?:[\d.,' ]*\d)?(?:[.,]--?)?)?([-)]?)( *)([\pL\p{Sc}]*)\.? *([-)]?)$`)
	// noCents is how 100.00 is written in Germany, Switzerland and Scandinavia.
	noCents = regexp.MustCompile(`\d[.,]--?$`)
)

// cutUnit separates an amount into its signed number and its unit. Text that has no
// unit, or is no amount at all, is returned as it is.
func cutUnit(text string) (number string, u unit, err error) {
	text = toASCII(text, numberSigns)
	if !strings.ContainsFunc(text, func(r rune) bool { return r > '9' || r == '$' }) {
		return withoutNoCents(text), unit{}, nil
	}
	m := withUnit.FindStringSubmatch(text)
	if m == nil {
		return text, unit{}, nil
	}
	before, digits, spaced, after := m[2], withoutNoCents(m[4]), m[6] != "", m[7]
	// A point after a currency's sign is a decimal one, as in $.50.
	if before != "" && strings.Contains(text, before+"."+m[4]) && !strings.ContainsFunc(before, unicode.IsLetter) {
		digits = "." + digits
	}
	if digits != "" {
		exponent, rest := cutMultiplier(after)
		digits, after = digits+exponent, rest
	}
	number = m[1] + m[3] + digits + m[5] + m[8]
	first, second := unitNamed(before), unitNamed(after)
	switch {
	case digits == "" && first.currency && number == "-":
		return "0", first, nil // An accountant's zero.
	case digits == "", before != "" && !first.currency:
		return text, unit{}, nil
	case after == "":
		return number, first, nil
	case !second.known && notUnits.MatchString(after), before != "" && !first.agrees(second):
		return "", unit{}, errNotUnit
	case !second.known && !spaced && after != "m" && after[0] <= unicode.MaxASCII:
		return text, unit{}, nil
	}
	return number, second, nil
}

// cutMultiplier reads the Chinese power of ten that a unit may start with, as in 万元.
func cutMultiplier(text string) (exponent, rest string) {
	for _, m := range [...]struct{ word, exponent string }{{"万亿", "e12"}, {"万", "e4"}, {"亿", "e8"}} {
		if rest, found := strings.CutPrefix(text, m.word); found {
			return m.exponent, rest
		}
	}
	return "", text
}

func withoutNoCents(number string) string {
	if hasNoCents(number) {
		return strings.TrimRight(number, "-") + "00"
	}
	return number
}

func hasNoCents(number string) bool {
	return strings.HasSuffix(number, "-") && noCents.MatchString(number)
}

// unitsSeen holds the units of one metric's amounts, each with its first line.
type unitsSeen []unitAt

type unitAt struct {
	unit
	line int
}

// add fails on a unit that cannot be the same as the others, since nothing is converted.
func (seen *unitsSeen) add(u unit, line int) error {
	if u.name == "" || slices.ContainsFunc(*seen, func(other unitAt) bool { return other.name == u.name }) {
		return nil
	}
	for _, other := range *seen {
		if !u.agrees(other.unit) {
			what := "units"
			if u.currency && other.currency {
				what = "currencies"
			}
			return fmt.Errorf("amount: is in %s, but line %d is in %s, and two %s cannot be added up; convert them, or import each by --where with its own --set metric=NAME",
				u.name, other.line, other.name, what)
		}
	}
	*seen = append(*seen, unitAt{u, line})
	return nil
}

// currencyHeader matches the folded name of a column that holds currencies.
var currencyHeader = regexp.MustCompile(`currency|^(?:cur|curr|ccy|währung|devise|moneda|moeda|valuta)$|币种|货币|幣別|通貨`)

// namesCurrency reports a header such as "Amount (USD)".
func namesCurrency(header string) bool {
	words := strings.FieldsFunc(header, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.Is(unicode.Sc, r) })
	return slices.ContainsFunc(words, func(word string) bool { return unitNamed(word).currency })
}
