package board

import (
	"fmt"
	"math"
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Status is how settled a period is.
type Status string

// The statuses, in the order a period takes them.
const (
	Open      Status = "OPEN"
	Closed    Status = "CLOSED"
	Finalized Status = "FINALIZED"
)

// The bounds of the period that has none.
const (
	Always  event.Instant = math.MinInt64
	Forever event.Instant = math.MaxInt64
)

// Period is a stretch of time that a board ranks; End is exclusive.
type Period struct {
	Key        string
	Start, End event.Instant
	// Opens is when the period becomes the board's current one. That is after
	// Start for a rolling window.
	Opens event.Instant
}

// Contains reports whether an event at that time counts in p.
func (p Period) Contains(at event.Instant) bool { return at >= p.Start && at < p.End }

// Current reports whether p is the open period at that time.
func (p Period) Current(now event.Instant) bool { return now >= p.Opens && now < p.End }

// LastDate returns a rolling period's last day, as midnight UTC of that date. Its
// bounds cannot tell, where the zone skipped that day.
func (p Period) LastDate() time.Time {
	date, _ := time.Parse(time.DateOnly, p.Key)
	return date
}

// HasOnePeriod reports whether the board never rolls over.
func (b *Board) HasOnePeriod() bool { return b.Window == AllTime || b.Window == Season }

// PeriodAt returns the period that is current at a time. A season is its
// board's period before it starts and after it ends, too.
func (b *Board) PeriodAt(at event.Instant) Period {
	switch b.Window {
	case AllTime:
		return Period{Key: "all", Start: Always, End: Forever, Opens: Always}
	case Season:
		return Period{Key: "season", Start: event.InstantOf(b.StartAt), End: event.InstantOf(b.EndAt), Opens: Always}
	default:
		return b.periodOn(b.DateAt(at))
	}
}

// DateAt returns the board's day at a time, as midnight UTC of that date.
func (b *Board) DateAt(at event.Instant) time.Time {
	year, month, day := at.Time().In(b.zone).Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	// Where clocks go back across midnight, the new day has already begun.
	if next := date.AddDate(0, 0, 1); at >= b.Dawn(next) {
		return next
	}
	return date
}

func (b *Board) periodOn(date time.Time) Period {
	first, next, key := date, date.AddDate(0, 0, 1), date.Format(time.DateOnly)
	switch b.Window {
	case Week:
		year, week := date.ISOWeek()
		first = date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
		next, key = first.AddDate(0, 0, 7), fmt.Sprintf("%04d-W%02d", year, week)
	case Month:
		first = date.AddDate(0, 0, 1-date.Day())
		next, key = first.AddDate(0, 1, 0), date.Format("2006-01")
	case Rolling:
		return Period{Key: key, Start: b.Dawn(date.AddDate(0, 0, 1-b.Days)), End: b.Dawn(next), Opens: b.Dawn(date)}
	default:
	}
	return Period{Key: key, Start: b.Dawn(first), End: b.Dawn(next), Opens: b.Dawn(first)}
}

// Dawn returns the first instant of a date in the board's zone, also where the
// clocks skip midnight or pass it twice.
func (b *Board) Dawn(date time.Time) event.Instant {
	for t := date.Add(-24 * time.Hour).In(b.zone); ; {
		_, offset := t.Zone()
		midnight := date.Add(-time.Duration(offset) * time.Second)
		if midnight.Before(t) {
			return event.InstantOf(t)
		}
		// The offset holds until the zone's next change, if there is one.
		if _, change := t.ZoneBounds(); change.After(t) && !midnight.Before(change) {
			t = change
			continue
		}
		return event.InstantOf(midnight)
	}
}

// Resolve returns the period that a caller names by key, by "previous", or by
// nothing for the current one. It refuses a malformed or future key.
func (b *Board) Resolve(name string, now event.Instant) (Period, error) {
	current := b.PeriodAt(now)
	switch {
	case name == "" || name == current.Key:
		return current, nil
	case b.HasOnePeriod():
		return Period{}, invalidPeriod("this board has the one period " + current.Key)
	case name == "previous":
		return b.PeriodAt(current.Opens - 1), nil
	}
	date := b.parseKey(name)
	if date.Year() >= event.FirstYear && date.Year() <= lastYear {
		if p := b.periodOn(date); p.Key == name && p.Opens <= now {
			return p, nil
		} else if p.Key == name {
			return Period{}, invalidPeriod(name + " has not begun")
		}
	}
	return Period{}, invalidPeriod("must be previous, or the key of a period that has begun, such as " + current.Key)
}

const invalidPeriodCode = "invalid_period"

func invalidPeriod(cause string) error {
	return fault.New(fault.Malformed, invalidPeriodCode, "period: "+cause)
}

// IsInvalidPeriod reports whether err is Resolve's refusal.
func IsInvalidPeriod(err error) bool {
	refusal := fault.From(err)
	return refusal != nil && refusal.Code == invalidPeriodCode
}

// parseKey returns a date that may be in the keyed period; the caller checks
// that it gives the same key back.
func (b *Board) parseKey(key string) time.Time {
	switch b.Window {
	case Week:
		var year, week int
		if _, err := fmt.Sscanf(key, "%4d-W%2d", &year, &week); err != nil {
			return time.Time{}
		}
		// 4 January is always in week 1.
		return time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC)
	case Month:
		key += "-01"
	default:
	}
	date, _ := time.Parse(time.DateOnly, key)
	return date
}
