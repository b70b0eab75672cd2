package board_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/robfig/cron/v3"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

func cronRules(schedule, zone string) board.Rules {
	return board.Rules{Formula: board.Sum, Window: board.Cron, Schedule: schedule, TimeZone: zone}
}

func TestACronPeriodWhateverTheClocksDo(t *testing.T) {
	for name, c := range map[string]struct {
		schedule, zone, key string
		length              time.Duration
	}{
		"a day from 04:00":               {"0 4 * * *", "Asia/Shanghai", "2027-01-14T20:00Z", 24 * time.Hour},
		"a week from Sunday":             {"0 0 * * SUN", "America/New_York", "2026-03-08T05:00Z", 167 * time.Hour},
		"Sunday as 7":                    {"0 0 * * 7", "UTC", "2026-03-08T00:00Z", 168 * time.Hour},
		"a range up to 7":                {"0 0 * * TUE,5-7", "UTC", "2026-03-08T00:00Z", 48 * time.Hour},
		"steps that pass over 7":         {"0 0 * * 2-7/2", "UTC", "2026-03-07T00:00Z", 72 * time.Hour},
		"up to a skipped time":           {"30 2 * * *", "America/New_York", "2026-03-07T07:30Z", 23*time.Hour + 30*time.Minute},
		"from a skipped time":            {"30 2 * * *", "America/New_York", "2026-03-08T07:00Z", 23*time.Hour + 30*time.Minute},
		"from a repeated time":           {"30 1 * * *", "America/New_York", "2026-11-01T05:30Z", 25 * time.Hour},
		"an hour, the first time":        {"0 * * * *", "America/New_York", "2026-11-01T05:00Z", time.Hour},
		"an hour, the second time":       {"0 * * * *", "America/New_York", "2026-11-01T06:00Z", time.Hour},
		"an hour across a skipped one":   {"30 * * * *", "America/New_York", "2026-03-08T06:30Z", time.Hour},
		"an hour and a repeated half":    {"0 * * * *", "Australia/Lord_Howe", "2026-04-04T14:00Z", 90 * time.Minute},
		"an hour in a quarter-hour zone": {"0 * * * *", "Asia/Kathmandu", "2026-01-01T00:15Z", time.Hour},
		"the rarest date":                {"0 0 29 2 *", "UTC", "2096-02-29T00:00Z", (8*365 + 1) * 24 * time.Hour},
		"either day":                     {"0 0 1 * MON", "UTC", "2026-03-30T00:00Z", 48 * time.Hour},
	} {
		b, start := boardWith(t, cronRules(c.schedule, c.zone), nil), at(strings.Replace(c.key, "Z", ":00Z", 1))
		want := board.Period{Key: c.key, Start: start, End: start + event.Instant(c.length), Opens: start}
		if first, last := b.PeriodAt(want.Start), b.PeriodAt(want.End-1); first != want || last != want {
			t.Errorf("%s: got %v and %v, want %v", name, first, last, want)
		}
	}
}

func TestAScheduleThatCannotDivideTimeIsRefused(t *testing.T) {
	for _, schedule := range []string{
		"", "@daily", "* * * *", "0 0 4 * * *", "60 * * * *", "0 0 30 2 *", "0 0 31 4,6 *", ", * * * *", "*/0 * * * *",
		"TZ=UTC 0 4 * *", "CRON_TZ=UTC 0 4 * * *", strings.Repeat("1,", 200) + "1 * * * *",
	} {
		rules := cronRules(schedule, "UTC")
		if err := rules.Normalize(); err == nil || !strings.Contains(err.Error(), "schedule") {
			t.Errorf("%q: %v", schedule, err)
		}
	}
}

// changesOfClock are times near which a zone's clocks jump.
var changesOfClock = []struct{ zone, near string }{
	{"America/New_York", "2026-03-08T07:00:00Z"}, {"America/New_York", "2026-11-01T06:00:00Z"},
	{"Australia/Lord_Howe", "2026-04-04T15:00:00Z"}, {"Australia/Lord_Howe", "2026-10-03T15:30:00Z"},
	{"America/Havana", "2023-11-05T05:00:00Z"}, {"America/Sao_Paulo", "2018-11-04T03:00:00Z"},
	{"Pacific/Apia", "2011-12-30T10:00:00Z"}, {"Antarctica/Troll", "2026-10-25T01:00:00Z"},
	{"Pacific/Chatham", "2026-09-26T14:00:00Z"}, {"Africa/Monrovia", "1972-01-07T00:44:00Z"},
	{"America/St_Johns", "2010-11-07T02:31:00Z"}, {"Europe/Berlin", "2040-12-31T12:00:00Z"},
}

func randomSchedule(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	return strings.Join([]string{
		pick("0", "30", "15,45", "*/20", "59", "1-3"), pick("*", "*", "0", "1", "2", "23", "*/2", "0-3"),
		pick("*", "*", "*", "*/2"), "*", pick("*", "*", "*", "SUN", "1-5"),
	}, " ")
}

// firingsByTheMinute watches a zone's clocks, and asks the cron package about each reading.
func firingsByTheMinute(schedule, zone string, from, to time.Time) (firings []event.Instant) {
	parsed, _ := cron.ParseStandard(schedule)
	location, _ := time.LoadLocation(zone)
	readingAt := func(t time.Time) time.Time {
		t = t.In(location)
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), 0, 0, time.UTC)
	}
	everyHour, due := strings.HasSuffix(schedule, " * * * *"), parsed.Next(readingAt(from))
	for t := from.Add(time.Minute); t.Before(to); t = t.Add(time.Minute) {
		reading := readingAt(t)
		if everyHour && parsed.(*cron.SpecSchedule).Minute>>reading.Minute()&1 == 1 || !everyHour && !reading.Before(due) {
			firings, due = append(firings, event.InstantOf(t)), parsed.Next(reading)
		}
	}
	return firings
}

func TestCronPeriodsRunFromEachFiringToTheNext(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 150 {
		change, schedule := changesOfClock[random.IntN(len(changesOfClock))], randomSchedule(random)
		b, near := boardWith(t, cronRules(schedule, change.zone), nil), at(change.near).Time()
		firings := firingsByTheMinute(schedule, change.zone, near.AddDate(0, 0, -8), near.AddDate(0, 0, 8))
		for i, end := range firings[1:] {
			start := firings[i]
			want := board.Period{Key: start.Time().UTC().Format("2006-01-02T15:04Z"), Start: start, End: end, Opens: start}
			named, err := b.Resolve(want.Key, end)
			got := []board.Period{named, b.PeriodAt(end - 1), b.PeriodAt(start + event.Instant(random.Int64N(int64(end-start))))}
			if err != nil || slices.ContainsFunc(got, func(p board.Period) bool { return p != want }) {
				t.Fatalf("%q in %s: got %v, %v, want %v", schedule, change.zone, got, err, want)
			}
		}
	}
}
