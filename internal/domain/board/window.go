package board

import (
	"cmp"
	"time"

	"leaderboard/internal/domain/event"
)

// Window names a way to divide time into periods. A new one is a file that
// declares a windowKind, and its place in windows.
type Window string

var windows = []windowKind{dayWindow, weekWindow, monthWindow, quarterWindow, yearWindow, allTimeWindow, seasonWindow, rollingWindow, cronWindow}

// lastYear is the latest year in which a period may lie.
const lastYear = 2200

type windowKind struct {
	name Window
	// newCalendar applies the window to a board's rules.
	newCalendar func(r *Rules, zone Zone) calendar
}

func windowNamed(name Window) (windowKind, error) {
	return Named("window", name, windows, func(kind windowKind) Window { return kind.name })
}

// calendarOf fails for a zone, window or schedule that this release does not know.
func calendarOf(r *Rules) (calendar, error) {
	zone, zoneErr := StoredZone(r.TimeZone)
	window, err := windowNamed(r.Window)
	if err := cmp.Or(zoneErr, err); err != nil {
		return nil, err
	}
	if r.Window == Cron {
		if _, err := parseSchedule(r.Schedule); err != nil {
			return nil, err
		}
	}
	return window.newCalendar(r, zone), nil
}

// calendar is one board's periods.
type calendar interface {
	// periodAt returns the period that is current at a time.
	periodAt(at event.Instant) Period
	// periodNamed returns the period with a key; ok is false if there is none.
	periodNamed(key string) (p Period, ok bool)
	// repeats is false for a calendar with a single period.
	repeats() bool
}

// dateCalendar is a calendar whose periods are runs of whole days.
type dateCalendar struct {
	zone Zone
	// datesAround returns the days of the period that is current on a date.
	datesAround func(date time.Time) dates
	// dateIn returns a date that may be in the period with a key.
	dateIn func(key string) time.Time
}

// dates is a period as days. next is the day after its last.
type dates struct {
	key                string
	first, opens, next time.Time
}

func (c dateCalendar) periodOn(date time.Time) Period {
	d := c.datesAround(date)
	p := Period{Key: d.key, Start: c.zone.StartOfDay(d.first), End: c.zone.StartOfDay(d.next)}
	p.Opens = p.Start
	if !d.opens.IsZero() {
		p.Opens = c.zone.StartOfDay(d.opens)
	}
	return p
}

func (c dateCalendar) periodAt(at event.Instant) Period { return c.periodOn(c.zone.DateAt(at)) }

func (c dateCalendar) periodNamed(key string) (Period, bool) {
	date := c.dateIn(key)
	if date.Year() < event.FirstYear || date.Year() > lastYear {
		return Period{}, false
	}
	p := c.periodOn(date)
	return p, p.Key == key
}

func (dateCalendar) repeats() bool { return true }

// dateBy reads keys that are written in a layout of the time package.
func dateBy(layout string) func(key string) time.Time {
	return func(key string) time.Time {
		date, _ := time.Parse(layout, key) // the zero time is in no period
		return date
	}
}

// singlePeriod is a calendar that never rolls over.
type singlePeriod Period

func (p singlePeriod) periodAt(event.Instant) Period { return Period(p) }

func (p singlePeriod) periodNamed(key string) (Period, bool) { return Period(p), key == p.Key }

func (singlePeriod) repeats() bool { return false }
