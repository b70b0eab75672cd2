package score

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// Reason says why a score or a team does not count, or why a member is not ranked.
// The empty Reason is none.
type Reason string

// The reasons that formulas give.
const (
	NoScores      Reason = "no_scores"
	NotBest       Reason = "not_best"
	NotLatest     Reason = "not_latest"
	ZeroWeight    Reason = "zero_weight"
	NotLowestDay  Reason = "not_lowest_day"
	NotHighestDay Reason = "not_highest_day"
	MissingDay    Reason = "missing_day"
	OwnPlanting   Reason = "own_planting"
	LargestTeam   Reason = "largest_team"
	NotAboveZero  Reason = "not_above_zero"
	Voided        Reason = "voided"
)

// Evidence is what a ranking knew of one member.
type Evidence struct {
	// Scores are their live ones in the period, by time and then id.
	Scores []Event
	// Figures are the ranking's, for a formula that counts more than those scores.
	Figures Figures
	Voided  bool
}

// Arithmetic is how a formula arrives at a member's score.
type Arithmetic struct {
	Terms []Term
	// Reasons has one for each of the Evidence's scores.
	Reasons []Reason
	// Unranked is set if the formula does not rank the member.
	Unranked Reason
}

// Term is one part of a score.
type Term struct {
	Name string
	// Amount is the part's own size, and Adds what the formula makes of it.
	Amount, Adds event.Amount
	Reason       Reason
	// Day is set for one day of a rolling window.
	Day *Day
}

// Day is a day of a rolling window, and its weight as a percentage.
type Day struct {
	Start  event.Instant
	Weight int
}

// Result is the score: what the terms add.
func (a Arithmetic) Result() (score event.Amount) {
	for _, term := range a.Terms {
		score += term.Adds
	}
	return score
}

// arithmetic starts with one reason for all of the scores.
func (e Evidence) arithmetic(reason Reason, terms ...Term) Arithmetic {
	a := Arithmetic{Terms: terms, Reasons: make([]Reason, len(e.Scores))}
	for i := range a.Reasons {
		a.Reasons[i] = reason
	}
	if len(e.Scores) == 0 {
		a.Unranked = NoScores
	}
	return a
}

func whole(name string, amount event.Amount) Term {
	return Term{Name: name, Amount: amount, Adds: amount}
}

func (s *sum) Explain(e Evidence) Arithmetic {
	var total event.Amount
	for _, score := range e.Scores {
		total += score.Amount
	}
	return e.arithmetic("", whole("sum", total))
}

func (c *count) Explain(e Evidence) Arithmetic {
	return e.arithmetic("", whole("count", event.Amount(len(e.Scores))*event.One))
}

func (p *pick) Explain(e Evidence) Arithmetic {
	a := e.arithmetic(p.loses)
	if len(e.Scores) == 0 {
		return a
	}
	winner := 0
	for i, score := range e.Scores {
		if p.wins(score, e.Scores[winner]) {
			winner = i
		}
	}
	a.Terms, a.Reasons[winner] = []Term{whole("score", e.Scores[winner].Amount)}, ""
	return a
}

// Explain has a term for each day that has a score, or lacks one that it needs.
func (d *days) Explain(e Evidence) Arithmetic {
	totals, scored := make([]event.Amount, len(d.sums)), make([]bool, len(d.sums))
	for _, score := range e.Scores {
		totals[d.age(score.At)] += score.Amount
		scored[d.age(score.At)] = true
	}
	result := d.combine(func(age int) Figures { return Figures{Score: totals[age], Qualified: scored[age]} })
	passedOver := map[board.Aggregate]Reason{board.MinOfDays: NotLowestDay, board.MaxOfDays: NotHighestDay}[d.rules.Aggregate]

	a, reasons, chosen := e.arithmetic(""), make([]Reason, len(d.sums)), false
	for age := range d.sums {
		if !scored[age] && !d.rules.EveryDay {
			continue
		}
		term := Term{Name: "day", Amount: totals[age], Day: &Day{d.sums[age].start, 100}}
		if d.rules.Weights != nil {
			term.Day.Weight = d.rules.Weights[age]
		}
		switch weighted := term.Amount.Percent(term.Day.Weight); {
		case !result.Qualified:
			term.Reason, a.Unranked = MissingDay, MissingDay
		case term.Day.Weight == 0:
			term.Reason = ZeroWeight
		case passedOver != "" && (chosen || weighted != result.Score):
			term.Reason = passedOver
		default:
			term.Adds, chosen = weighted, true
		}
		a.Terms, reasons[age] = append(a.Terms, term), term.Reason
	}
	for i, score := range e.Scores {
		a.Reasons[i] = reasons[d.age(score.At)]
	}
	return a
}

func (t *team) Explain(e Evidence) Arithmetic {
	switch {
	case e.Voided:
		return e.teamArithmetic(Voided, whole("teams", e.Figures.Total))
	case t.countOwn:
		return e.teamArithmetic("", whole("own", e.Figures.Own), whole("teams", e.Figures.Total-e.Figures.Own))
	}
	return e.teamArithmetic(OwnPlanting, whole("teams", e.Figures.Total))
}

// Explain implements Scorer, for pulled team figures.
func (g *Given) Explain(e Evidence) Arithmetic {
	return e.teamArithmetic(OwnPlanting, whole("teams", e.Figures.Total))
}

// teamArithmetic takes the largest team off the terms of a total. Pulled figures can
// have one that is larger than the total, which leaves 0.
func (e Evidence) teamArithmetic(ofOwn Reason, total ...Term) Arithmetic {
	f := teamFigures(e.Figures.Total, e.Figures.Largest)
	a := e.arithmetic(ofOwn, append(total, Term{Name: "largest_team", Amount: f.Largest, Adds: f.Score - f.Total})...)
	a.Unranked = NotAboveZero
	if f.Qualified {
		a.Unranked = ""
	}
	return a
}

// ReasonAt says why the direct team at a place does not count. leaderVoided says
// that its leader's own plantings are left out of it.
func (t Teams) ReasonAt(place int, leaderVoided bool) Reason {
	switch {
	case leaderVoided && t.Directs.ScoreAt(place) == 0:
		return Voided
	case place == 0:
		return LargestTeam
	}
	return ""
}
