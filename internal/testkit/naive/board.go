package naive

import (
	"fmt"
	"time"
)

// Board marshals to the body of PUT /boards/{slug}. Empty fields take the
// service's defaults, and an empty TimeZone is UTC.
type Board struct {
	Metric    string    `json:"metric,omitempty"`
	Formula   string    `json:"formula"`
	CountOwn  bool      `json:"countOwn,omitempty"`
	Window    string    `json:"window"`
	StartAt   time.Time `json:"startAt,omitzero"`
	EndAt     time.Time `json:"endAt,omitzero"`
	Days      int       `json:"days,omitempty"`
	Aggregate string    `json:"aggregate,omitempty"`
	Weights   []int     `json:"weights,omitempty"`
	EveryDay  bool      `json:"everyDay,omitempty"`
	Order     string    `json:"order,omitempty"`
	Ties      string    `json:"ties,omitempty"`
	TimeZone  string    `json:"timeZone,omitempty"`
	// Created is when the board was defined. Periods that had ended by then are history.
	Created time.Time `json:"-"`
}

// Key names the period that is open at t.
func (b Board) Key(t time.Time) string { return b.key(t.In(b.zone())) }

func (b Board) key(local time.Time) string {
	switch b.Window {
	case "day", "rolling":
		return local.Format(time.DateOnly)
	case "week":
		year, week := local.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	case "month":
		return local.Format("2006-01")
	case "year":
		return local.Format("2006")
	default:
		return b.Window
	}
}

// zone panics on an unknown zone, which is a mistake in the calling test.
func (b Board) zone() *time.Location {
	zone, err := time.LoadLocation(b.TimeZone)
	if err != nil {
		panic(err)
	}
	return zone
}

// covers reports whether the period named key counts an event at local.
func (b Board) covers(key string, local time.Time) bool {
	switch b.Window {
	case "season":
		return !local.Before(b.StartAt) && local.Before(b.EndAt)
	case "rolling":
		return b.age(key, local) < b.Days
	default:
		return b.key(local) == key
	}
}

// beforeEnd reports whether t is before the end of the period named key.
func (b Board) beforeEnd(key string, t time.Time) bool {
	if b.Window == "season" {
		return t.Before(b.EndAt)
	}
	return b.Key(t) <= key
}

// age is how many calendar days local lies before a rolling window's last day,
// or Days when it is outside the window.
func (b Board) age(lastDay string, local time.Time) int {
	year, month, day := local.Date()
	for age := range b.Days {
		if time.Date(year, month, day+age, 0, 0, 0, 0, time.UTC).Format(time.DateOnly) == lastDay {
			return age
		}
	}
	return b.Days
}

// better reports whether x outranks y.
func (b Board) better(x, y Amount) bool {
	if b.Order == "asc" {
		return x < y
	}
	return x > y
}
