package board

import "leaderboard/internal/domain/event"

// The windows that have a single period, whose key is the window's name.
const (
	AllTime Window = "all"
	Season  Window = "season"
)

var allTimeWindow = windowKind{AllTime, func(*Rules, Zone) calendar {
	return singlePeriod{Key: string(AllTime), Start: Always, End: Forever, Opens: Always}
}}

// A season is its board's period before it starts and after it ends, too.
var seasonWindow = windowKind{Season, func(r *Rules, _ Zone) calendar {
	return singlePeriod{Key: string(Season), Start: event.InstantOf(r.StartAt), End: event.InstantOf(r.EndAt), Opens: Always}
}}
