package board

import (
	"fmt"
	"strconv"
	"time"

	"leaderboard/internal/domain/fault"
)

// Rolling is the window of the last few days.
const Rolling Window = "rolling"

const maxRollingDays = 366

// rollingWindow starts a period each day, which reaches back over the days before.
var rollingWindow = windowKind{Rolling, func(r *Rules, zone Zone) calendar {
	return dateCalendar{zone, func(date time.Time) dates {
		return dates{key: date.Format(time.DateOnly), first: date.AddDate(0, 0, 1-r.Days), opens: date, next: date.AddDate(0, 0, 1)}
	}, dateBy(time.DateOnly)}
}}

// LastDate returns a rolling period's last day. Its bounds cannot tell, where the
// zone skipped that day.
func (p Period) LastDate() time.Time { return dateBy(time.DateOnly)(p.Key) }

func (r *Rules) checkRolling() error {
	if r.Window == Rolling {
		if err := Between("days", r.Days, 1, maxRollingDays); err != nil {
			return err
		}
	} else if r.Days != 0 {
		return fault.Invalid("days", "applies to a rolling window only")
	}
	if r.Window != Rolling || r.Formula != Sum {
		if r.Aggregate != "" || r.Weights != nil || r.EveryDay {
			return fault.Invalid("aggregate, weights, everyDay", "apply to a rolling sum only")
		}
		return nil
	}
	if r.Weights != nil && len(r.Weights) != r.Days {
		return fault.Invalid("weights", fmt.Sprintf("there are %d for %d days", len(r.Weights), r.Days)).Breaking("one_each_day", strconv.Itoa(r.Days))
	}
	for _, weight := range r.Weights {
		if err := Between("weights", weight, 0, 100); err != nil {
			return err
		}
	}
	return OneOf("aggregate", r.Aggregate, SumOfDays, MinOfDays, MaxOfDays)
}

// WeighsDays reports whether a rolling sum needs each day's own total.
func (r *Rules) WeighsDays() bool {
	return r.Window == Rolling && (r.Aggregate != SumOfDays || r.Weights != nil || r.EveryDay)
}
