package board

import (
	"fmt"
	"time"

	"leaderboard/internal/domain/event"
)

// The windows of whole days.
const (
	Day   Window = "day"
	Week  Window = "week"
	Month Window = "month"
)

var dayWindow = windowKind{Day, func(_ *Rules, zone Zone) calendar {
	return dateCalendar{zone, func(date time.Time) dates {
		return dates{key: date.Format(time.DateOnly), first: date, next: date.AddDate(0, 0, 1)}
	}, dateBy(time.DateOnly)}
}}

// DayAt returns the calendar day that holds a time.
func (z Zone) DayAt(at event.Instant) Period { return dayWindow.newCalendar(nil, z).periodAt(at) }

// weekWindow follows ISO 8601, whose weeks start on Monday.
var weekWindow = windowKind{Week, func(_ *Rules, zone Zone) calendar {
	return dateCalendar{zone, func(date time.Time) dates {
		year, week := date.ISOWeek()
		monday := date.AddDate(0, 0, -(int(date.Weekday())+6)%7)
		return dates{key: fmt.Sprintf("%04d-W%02d", year, week), first: monday, next: monday.AddDate(0, 0, 7)}
	}, dateInWeek}
}}

func dateInWeek(key string) time.Time {
	var year, week int
	if _, err := fmt.Sscanf(key, "%4d-W%2d", &year, &week); err != nil {
		return time.Time{}
	}
	// 4 January is always in week 1.
	return time.Date(year, time.January, 4+7*(week-1), 0, 0, 0, 0, time.UTC)
}

var monthWindow = windowKind{Month, func(_ *Rules, zone Zone) calendar {
	return dateCalendar{zone, func(date time.Time) dates {
		first := date.AddDate(0, 0, 1-date.Day())
		return dates{key: date.Format("2006-01"), first: first, next: first.AddDate(0, 1, 0)}
	}, dateBy("2006-01")}
}}
