package naive

import (
	"cmp"
	"maps"
	"slices"
	"time"
)

// ownRow scores one entrant by their own events, under any formula but team.
func (b Board) ownRow(p period, events []Event) (row Row) {
	slices.SortFunc(events, func(x, y Event) int {
		return cmp.Or(x.OccurredAt.Compare(y.OccurredAt), cmp.Compare(x.ID, y.ID))
	})
	row.Score, row.hasValue = b.ownScore(p, events)
	row.barred = b.EveryDay && !row.hasValue
	for n := len(events); n > 0 && row.hasValue; n-- {
		row.reachedAt = events[n-1].OccurredAt
		if before, had := b.ownScore(p, events[:n-1]); !had || before != row.Score {
			break
		}
	}
	return row
}

// ownScore takes events in order of time.
func (b Board) ownScore(p period, events []Event) (score Amount, qualifies bool) {
	if len(events) == 0 {
		return 0, false
	}
	switch b.Formula {
	case "count":
		return Amount(len(events)) * Unit, true
	case "average":
		return sum(events) / Amount(len(events)), true
	case "latest":
		return *events[len(events)-1].Amount, true
	case "best":
		return *b.bestFirst(events)[0].Amount, true
	default:
		return b.combineDays(p, b.dayTotals(p, events))
	}
}

// bestFirst keeps equal amounts in their order.
func (b Board) bestFirst(events []Event) []Event {
	return slices.SortedStableFunc(slices.Values(events), func(x, y Event) int { return b.compare(x.Amount, y.Amount) })
}

// dayTotals returns what each day with an event adds to a sum, under bestOf and dailyCap.
func (b Board) dayTotals(p period, events []Event) map[time.Time]Amount {
	type memberDay struct {
		member string
		date   time.Time
	}
	byMember := map[memberDay]Amount{}
	for place, e := range b.bestFirst(events) {
		amount := *e.Amount
		if b.BestOf > 0 && place >= b.BestOf {
			amount = 0
		}
		byMember[memberDay{e.UserID, p.date(e.OccurredAt)}] += amount
	}
	totals := map[time.Time]Amount{}
	for day, total := range byMember {
		totals[day.date] += capped(total, b.DailyCap)
	}
	return totals
}

// combineDays weighs and aggregates the totals of days.
func (b Board) combineDays(p period, days map[time.Time]Amount) (score Amount, qualifies bool) {
	if b.EveryDay && len(days) < b.Days {
		return 0, false
	}
	for date, total := range days {
		if b.Weights != nil {
			days[date] = total.scaled(Amount(b.Weights[p.ageOfDate(date)]), 100)
		}
		score += days[date]
	}
	switch b.Aggregate {
	case "min":
		score = slices.Min(slices.Collect(maps.Values(days)))
	case "max":
		score = slices.Max(slices.Collect(maps.Values(days)))
	}
	return score, true
}

func sum(events []Event) (total Amount) {
	for _, e := range events {
		total += *e.Amount
	}
	return total
}

func capped(amount Amount, limit *Amount) Amount {
	if limit == nil {
		return amount
	}
	return min(amount, *limit)
}

// teamRows scores everyone who has scores or is above someone who has.
func (b Board) teamRows(scores map[string][]Event, referrers map[string]string) map[string]Row {
	teams := map[string]map[string]Amount{}
	for member := range scores {
		teams[member] = map[string]Amount{}
	}
	for member, events := range scores {
		for direct, level := member, 1; referrers[direct] != "" && (b.Depth == 0 || level <= b.Depth); direct, level = referrers[direct], level+1 {
			leader := referrers[direct]
			if teams[leader] == nil {
				teams[leader] = map[string]Amount{}
			}
			teams[leader][direct] += sum(events)
		}
	}
	rows := map[string]Row{}
	for leader := range teams {
		rows[leader] = b.teamRow(sum(scores[leader]), teams[leader])
	}
	return rows
}

func (b Board) teamRow(own Amount, teams map[string]Amount) Row {
	row, aboveZero := Row{Teams: teams}, 0
	for _, size := range teams {
		row.Total += capped(size, b.LegCap)
		row.Largest = max(row.Largest, capped(size, b.LegCap))
		if size > 0 {
			aboveZero++
		}
	}
	if b.CountOwn {
		row.Total += own
	}
	row.Score = row.Total
	if b.SubtractLargest == nil || *b.SubtractLargest {
		row.Score = max(0, row.Total-row.Largest)
	}
	row.hasValue, row.barred = row.Score > 0, aboveZero < b.MinTeams || b.MinOwn != nil && own < *b.MinOwn
	return row
}
