package ranking

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// daysTally combines a rolling window's daily totals. Days on which a member
// has no event take no part.
type daysTally struct {
	rules board.Rules
	// days runs from the newest, as the weights do.
	days   []sumTally
	scored member.Column[bool]
}

func newDaysTally(b *board.Board, p board.Period) *daysTally {
	t, last := &daysTally{rules: b.Rules, days: make([]sumTally, b.Days)}, p.LastDate()
	for age := range t.days {
		t.days[age].at = b.Dawn(last.AddDate(0, 0, -age))
	}
	return t
}

func (t *daysTally) age(at event.Instant) int {
	return slices.IndexFunc(t.days, func(day sumTally) bool { return day.at <= at })
}

func (t *daysTally) add(s Score) {
	t.days[t.age(s.At)].add(s)
	t.scored.Set(s.Member, true)
}

func (t *daysTally) figures(m member.Number) Figures {
	return t.combine(func(age int) Figures { return t.days[age].figures(m) })
}

// lastChange takes m's events back, newest first, until their figures differ.
func (t *daysTally) lastChange(m member.Number, events []timedEvent) int {
	totals, counts := make([]event.Amount, len(t.days)), make([]int32, len(t.days))
	for age := range t.days {
		totals[age], counts[age] = t.days[age].totals.Get(m), t.days[age].counts.Get(m)
	}
	day := func(age int) Figures { return Figures{Score: totals[age], Qualified: counts[age] > 0} }
	final := t.combine(day)
	for i, e := range slices.Backward(events) {
		age := t.age(e.at)
		totals[age] -= e.amount
		counts[age]--
		if t.combine(day) != final {
			return i
		}
	}
	return 0
}

func (t *daysTally) combine(dayAt func(age int) Figures) (f Figures) {
	for age := range t.days {
		day := dayAt(age)
		if !day.Qualified && t.rules.EveryDay {
			return Figures{}
		}
		if t.rules.Weights != nil {
			day.Score = day.Score.Percent(t.rules.Weights[age])
		}
		switch {
		case !day.Qualified:
		case !f.Qualified:
			f = day
		case t.rules.Aggregate == board.MinOfDays:
			f.Score = min(f.Score, day.Score)
		case t.rules.Aggregate == board.MaxOfDays:
			f.Score = max(f.Score, day.Score)
		default:
			f.Score += day.Score
		}
	}
	return f
}

func (t *daysTally) members() iter.Seq[member.Number] { return t.scored.Members() }

func (t *daysTally) summary(yield func(Score)) {
	for age := range t.days {
		t.days[age].summary(yield)
	}
}
