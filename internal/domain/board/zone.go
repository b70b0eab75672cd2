package board

import (
	"time"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Zone says where a board's days begin. A date is given as midnight UTC of that day.
type Zone struct{ location *time.Location }

// LoadZone accepts an IANA time zone, and never the host's own.
func LoadZone(name string) (Zone, error) {
	location, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" || name == "localtime" {
		return Zone{}, fault.Invalid("timeZone", "must be an IANA time zone such as UTC or Asia/Shanghai")
	}
	return Zone{location}, nil
}

// Location returns z for the time package.
func (z Zone) Location() *time.Location { return z.location }

// DateAt returns the date at a time.
func (z Zone) DateAt(at event.Instant) time.Time {
	year, month, day := at.Time().In(z.location).Date()
	date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
	// Where clocks go back across midnight, the new day has already begun.
	if next := date.AddDate(0, 0, 1); at >= z.StartOfDay(next) {
		return next
	}
	return date
}

// StartOfDay returns the first instant of a date, also where the clocks skip
// midnight or pass it twice.
func (z Zone) StartOfDay(date time.Time) event.Instant {
	for t := date.Add(-24 * time.Hour).In(z.location); ; {
		_, offset := t.Zone()
		midnight := date.Add(-time.Duration(offset) * time.Second)
		if midnight.Before(t) {
			return event.InstantOf(t)
		}
		// The offset holds until the zone's next change, if there is one.
		_, change := t.ZoneBounds()
		if !change.After(t) || midnight.Before(change) {
			return event.InstantOf(midnight)
		}
		t = change
	}
}
