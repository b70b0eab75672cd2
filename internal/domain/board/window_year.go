package board

import "time"

// Year is the window of calendar years.
const Year Window = "year"

var yearWindow = windowKind{Year, func(_ *Rules, zone Zone) calendar {
	return dateCalendar{zone, func(date time.Time) dates {
		first := date.AddDate(0, 0, 1-date.YearDay())
		return dates{key: date.Format("2006"), first: first, next: first.AddDate(1, 0, 0)}
	}, dateBy("2006")}
}}
