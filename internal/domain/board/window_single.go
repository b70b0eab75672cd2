package board

import (
	"fmt"
	"strconv"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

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

func (r *Rules) checkSeason() error {
	switch {
	case r.Window != Season && (!r.StartAt.IsZero() || !r.EndAt.IsZero()):
		return fault.Invalid("startAt, endAt", "apply to a season only")
	case r.Window != Season:
		return nil
	case r.StartAt.Year() < event.FirstYear:
		return fault.Invalid("startAt", fmt.Sprintf("a season needs a start in the year %d or later", event.FirstYear)).Breaking("years", strconv.Itoa(event.FirstYear), strconv.Itoa(lastYear))
	case !r.EndAt.After(r.StartAt):
		return fault.Invalid("endAt", "a season needs an end that is after its startAt").Breaking("after_start")
	case r.EndAt.Year() > lastYear:
		return fault.Invalid("endAt", fmt.Sprintf("must be in the year %d or earlier", lastYear)).Breaking("years", strconv.Itoa(event.FirstYear), strconv.Itoa(lastYear))
	}
	return nil
}
