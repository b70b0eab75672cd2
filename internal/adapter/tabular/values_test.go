package tabular

import (
	"errors"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"leaderboard/internal/domain/event"
)

// dateSpellings lists what each instant may be written as, in Shanghai.
var dateSpellings = map[string][]string{
	"2024-01-04T16:00:00Z": {
		"2024-01-05", "20240105", "2024/1/5", "2024.01.05", "2024年1月5日", "２０２４年０１月０５日", "5 Jan 2024", "05-JAN-24",
		"January 5th, 2024", "Fri, 5 Jan 2024", "45296", "2024-01-05 12:00 AM", "2024. 1. 5.",
	},
	"2024-01-05T01:30:00Z": {
		"2024-01-05T09:30:00", "2024/1/5 9:30", "2024-01-05t01:30:00z", "2024-01-04T20:30:00-05:00", "2024-01-04 20:30:00-05", "2024-01-05 07:00:00 +0530",
		"2024-01-05 09:30:00 +0800 CST", "Fri, 05 Jan 2024 01:30:00 GMT", "2024-01-05 10:30 GMT+9", "202401050930", "20240105093000",
		"20240105T013000Z", "2024年1月5日 上午9点30分", "Jan 5, 2024 at 9:30\u202fAM", "45296.39583", "45296,395833333336",
		"1704418200", "1704418200000", "1704418200000000", "1704418200000000000",
	},
	"2023-12-31T16:00:00Z":    {"2024", "2024.0", "2024年", "2024-01", "2024/1", "2024年1月", "Jan 2024", "January, 2024", "01/2024"},
	"2018-10-10T20:19:24Z":    {"Wed Oct 10 20:19:24 +0000 2018", "Thu Oct 11 04:19:24 2018", "Wed Oct 10 2018 22:19:24 GMT+0200 (Central European Summer Time)"},
	"2024-01-05T13:00:00Z":    {"2024-01-05 9pm", "2024年1月5日 下午9:00", "2024年1月5日21时"},
	"2024-01-05T01:30:00.25Z": {"2024-01-05 09:30:00.25", "2024-01-05 09:30:00,250", "1704418200.25", "1704418200250"},
	"1997-01-01T00:00:00Z":    {"852076800", "852076800000", "1 Jan 97 8:00", "01/01/1997 08:00"},
	"2024-01-30T16:00:00Z":    {"31/01/2024", "1/31/2024", "31.01.2024", "1/31/24"},
}

func TestTheUsualDateSpellingsAreRead(t *testing.T) {
	for want, spellings := range dateSpellings {
		for _, text := range spellings {
			at, _, err := calendar{zone: shanghai}.parse(text, anyOrder)
			same(t, text+": error", err, nil)
			same(t, text, at.Format(time.RFC3339Nano), want)
		}
	}
}

func TestWhatIsNotOneInstantIsNeverRead(t *testing.T) {
	for want, spellings := range map[error][]string{
		errAmbiguous: {"03/04/2024", "3.4.2024 10:00", "13/01/24"},
		errZoneName:  {"2024-01-05 09:30 CST"},
		errNotTime: {
			"", "0024", "240105", "2024-13", "2024.1", "2023-02-29", "20241301", "31/31/2024", "2024-01-05 24:00", "2024-01-05 9:60", "2024-01-05 9",
			"2024-01-05 13:00 am", "2024-01-05 9:30+25", "9:30", "Jan 5 09:30", "-1704418200", "-2024-01-05", "yesterday", "00123", "2024-01-05 x",
		},
	} {
		for _, text := range spellings {
			_, _, err := calendar{zone: shanghai}.parse(text, anyOrder)
			same(t, text, err, want)
		}
	}
	_, _, err := calendar{zone: shanghai}.parse("31/01/2024", monthFirst)
	same(t, "a date against the given order", err, errOtherOrder)
}

func TestATimeSkippedByAClockChangeStaysOnItsDay(t *testing.T) {
	for _, c := range [][3]string{
		{"America/Sao_Paulo", "2018-11-04", "2018-11-04T01:00:00-02:00"},
		{"America/New_York", "2024-03-10 02:30", "2024-03-10T03:30:00-04:00"},
		{"Europe/Berlin", "2024-03-31 02:30", "2024-03-31T03:30:00+02:00"},
		{"America/New_York", "45361.5", "2024-03-10T12:00:00-04:00"},
	} {
		zone, err := time.LoadLocation(c[0])
		if err != nil {
			t.Fatal(err)
		}
		at, _, _ := calendar{zone: zone}.parse(c[1], anyOrder)
		same(t, c[1], at.In(zone).Format(time.RFC3339), c[2])
	}
}

func TestAnyInstantSurvivesBeingFormatted(t *testing.T) {
	layouts := map[string]notations{
		time.RFC3339: anyOrder, time.RFC1123Z: anyOrder, "2006/1/2 15:04:05": anyOrder, "20060102150405": anyOrder,
		"January 2, 2006 3:04:05 PM": anyOrder, "2.1.2006 15:04:05": dayFirst, "1/2/06 3:04:05pm": monthFirst, "06-01-02 15:04:05": yearFirst,
	}
	rapid.Check(t, func(t *rapid.T) {
		want := time.Unix(rapid.Int64Range(0, 3e9).Draw(t, "seconds"), 0).In(shanghai)
		for layout, order := range layouts {
			if got, _, err := (calendar{zone: shanghai}).parse(want.Format(layout), order); err != nil || !got.Equal(want) {
				t.Fatalf("%s read as %v, %v", want.Format(layout), got, err)
			}
		}
	})
}

// FuzzTime holds the parser to the standard library on RFC 3339, and to itself
// on what a single order makes of a value that needed none.
func FuzzTime(f *testing.F) {
	for _, spellings := range dateSpellings {
		for _, text := range spellings {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		cal := calendar{zone: shanghai}
		got, fits, err := cal.parse(text, anyOrder)
		if want, wrong := time.Parse(time.RFC3339, text); wrong == nil {
			// With slashes it takes the general path.
			slashed, _, wrong := cal.parse(strings.Replace(text, "-", "/", 2), anyOrder)
			if err != nil || !got.Equal(want) || wrong == nil && !slashed.Equal(want) {
				t.Fatalf("read as %v (%v), and with slashes as %v", got, err, slashed)
			}
		}
		for _, order := range []notations{dayFirst, monthFirst, yearFirst} {
			under, _, wrong := cal.parse(text, order)
			if (wrong == nil) != (fits&order != 0) || err == nil && wrong == nil && !under.Equal(got) {
				t.Fatalf("%v, %v, but under order %d: %v, %v", got, err, order, under, wrong)
			}
		}
	})
}

var numberSpellings = map[string][]string{
	"1234.5":  {"1234.5", "1234,50", "1,234.5", "1.234,5", "1 234,5", "1\u00a0234.5", "1'234.5", "+1234.5", "1.2345e3", "1,2345E+03", "１２３４．５"},
	"-3":      {"-3", "−3", "(3)", "3-", "-3.", "-003"},
	"1234567": {"1,234,567", "1.234.567", "12,34,567", "1 234 567"},
	"0.125":   {"0.125", "0,125", ".125", "125e-3"},
}

func amountOf(text string, allowed notations) (string, error) {
	plain, _, err := parseNumber(text, allowed)
	if err != nil {
		return "", err
	}
	value, err := event.ParseAmount(plain)
	return value.String(), err
}

func TestTheUsualNumberSpellingsAreRead(t *testing.T) {
	for want, spellings := range numberSpellings {
		for _, text := range spellings {
			got, err := amountOf(text, anyMark)
			same(t, text+": error", err, nil)
			same(t, text, got, want)
		}
	}
}

func TestWhatIsNotOneNumberIsNeverRead(t *testing.T) {
	for want, spellings := range map[error][]string{
		errAmbiguous: {"1,234", "1.234", "-12,000"},
		errNotNumber: {"", "-", ".", "NaN", "inf", "12 kg", "$5", "5%", "1,2,3", "1.234.5", "12 34", "--3", "(-3)", "1e", "0x10", "10²"},
	} {
		for _, text := range spellings {
			_, err := amountOf(text, anyMark)
			same(t, text, err, want)
		}
	}
	_, err := amountOf("12,5", decimalPoint)
	same(t, "a number against the given mark", err, errOtherMark)
}

// FuzzNumber holds the parser to the service's own on what that accepts.
func FuzzNumber(f *testing.F) {
	for _, spellings := range numberSpellings {
		for _, text := range spellings {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		loose, looseErr := amountOf(text, anyMark)
		want, err := event.ParseAmount(text)
		if err != nil {
			return
		}
		got, err := amountOf(text, decimalPoint)
		if err != nil || got != want.String() || !errors.Is(looseErr, errAmbiguous) && loose != got {
			t.Fatalf("read as %s (%v), or %s (%v) without a mark; want %s", got, err, loose, looseErr, want)
		}
	})
}

func TestTimesInOneMinuteAreReadLikeAnyOthers(t *testing.T) {
	times := []string{
		"2024-01-05 09:30:15", "2024-01-05 09:30:59", "2024-01-05 09:30:60", "2024-01-05 09:30:5x", "2024-01-05 09:30:00",
		"2024-01-05T09:30:01.5+05:45", "2024-01-05T09:30:02.5+05:45", "2024-01-05T09:30:03.5+05:00",
		"2024-01-05 09:30:01 PM", "2024-01-05 09:30:02 PM", "1971-01-05 09:30:45", "1971-01-05 09:30:10",
	}
	const header = "userId,amount,occurredAt\nA,1,"
	for _, zone := range []*time.Location{shanghai, time.FixedZone("Monrovia", -(44*60 + 30))} {
		together, apart := &fakeService{}, &fakeService{}
		together.load(t, header+strings.Join(times, "\nA,1,"), Options{Zone: zone})
		for _, at := range times {
			apart.load(t, header+at, Options{Zone: zone})
		}
		same(t, "events", together.String(), apart.String())
		same(t, "times read", len(together.events), len(times)-2)
	}
}
