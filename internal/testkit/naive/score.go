package naive

import (
	"cmp"
	"slices"
	"time"
)

// Row is one member's figures in one period.
type Row struct {
	UserID string
	Rank   int
	Score  Amount

	// Total, Largest and Teams are set on team boards. Teams maps each direct
	// referral to the plantings of their team, where there are any.
	Total, Largest Amount
	Teams          map[string]Amount

	// reachedAt is the time of the last event that changed the score.
	reachedAt time.Time
}

// Figures gives an unranked row for each member with something to count in the
// period, hidden members and team scores of 0 included.
func (l *Log) Figures(b Board, key string) map[string]Row {
	zone := b.zone()
	scores := map[string][]Event{}
	for _, e := range l.liveScores() {
		e.OccurredAt = e.OccurredAt.In(zone)
		if cmp.Or(e.Metric, "planting") == cmp.Or(b.Metric, "planting") && b.covers(key, e.OccurredAt) {
			scores[e.UserID] = append(scores[e.UserID], e)
		}
	}
	if b.Formula == "team" {
		return b.teamRows(scores, l.Referrers(b, key))
	}
	rows := map[string]Row{}
	for member, events := range scores {
		if row, counts := b.ownRow(key, events); counts {
			row.UserID = member
			rows[member] = row
		}
	}
	return rows
}

func (b Board) teamRows(plantings map[string][]Event, referrers map[string]string) map[string]Row {
	teams := map[string]map[string]Amount{}
	for planter := range plantings {
		teams[planter] = map[string]Amount{}
	}
	for planter, events := range plantings {
		for direct := planter; referrers[direct] != ""; direct = referrers[direct] {
			leader := referrers[direct]
			if teams[leader] == nil {
				teams[leader] = map[string]Amount{}
			}
			teams[leader][direct] += sum(events)
		}
	}
	rows := map[string]Row{}
	for leader, own := range teams {
		row := Row{UserID: leader, Teams: own}
		for _, size := range own {
			row.Total += size
			row.Largest = max(row.Largest, size)
		}
		if b.CountOwn {
			row.Total += sum(plantings[leader])
		}
		row.Score = row.Total - row.Largest
		rows[leader] = row
	}
	return rows
}

func (b Board) ownRow(key string, events []Event) (row Row, counts bool) {
	slices.SortFunc(events, func(x, y Event) int {
		return cmp.Or(x.OccurredAt.Compare(y.OccurredAt), cmp.Compare(x.ID, y.ID))
	})
	for i, e := range events {
		score, qualifies := b.ownScore(key, events[:i+1])
		if score != row.Score || qualifies != counts {
			row, counts = Row{Score: score, reachedAt: e.OccurredAt}, qualifies
		}
	}
	return row, counts
}

// ownScore takes a member's events in order of time.
func (b Board) ownScore(key string, events []Event) (score Amount, qualifies bool) {
	switch {
	case b.Formula == "count":
		return Amount(len(events)) * Unit, true
	case b.Formula == "latest":
		return *events[len(events)-1].Amount, true
	case b.Formula == "best":
		best := *events[0].Amount
		for _, e := range events {
			if b.better(*e.Amount, best) {
				best = *e.Amount
			}
		}
		return best, true
	case b.Window == "rolling":
		score, days := b.combineDays(key, events)
		return score, !b.EveryDay || days == b.Days
	default:
		return sum(events), true
	}
}

// combineDays aggregates the weighted totals of the days that have events, and
// counts those days.
func (b Board) combineDays(key string, events []Event) (score Amount, days int) {
	byAge := map[int]Amount{}
	for _, e := range events {
		byAge[b.age(key, e.OccurredAt)] += *e.Amount
	}
	var totals []Amount
	for age, total := range byAge {
		if b.Weights != nil {
			total = total.percent(b.Weights[age])
		}
		totals = append(totals, total)
		score += total
	}
	switch b.Aggregate {
	case "min":
		score = slices.Min(totals)
	case "max":
		score = slices.Max(totals)
	}
	return score, len(totals)
}

func sum(events []Event) (total Amount) {
	for _, e := range events {
		total += *e.Amount
	}
	return total
}
