package ranking

import (
	"iter"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// Score is a score event as a ranking takes it.
type Score struct {
	Member member.Number
	// Count is how many events Amount adds up; -1 takes that one event back.
	Count  int32
	At     event.Instant
	Amount event.Amount
	// Largest is set for pulled team figures.
	Largest event.Amount
	EventID string
}

// signed is what s adds to a total.
func (s Score) signed() event.Amount {
	if s.Count < 0 {
		return -s.Amount
	}
	return s.Amount
}

// Figures is what a formula says about one member.
type Figures struct {
	Score event.Amount
	// Total and Largest explain a team score.
	Total, Largest event.Amount
	// At is when the member reached Score, under earliest ties.
	At event.Instant
	// Qualified is false for a member whom the formula does not rank.
	Qualified bool
}

// A tally is a formula's running state for one period.
type tally interface {
	add(Score)
	figures(member.Number) Figures
	// members yields everyone who might qualify.
	members() iter.Seq[member.Number]
	// summary yields the fewest scores that would rebuild the tally.
	summary(yield func(Score))
}

// newTally puts together the pieces that a board's rules call for.
func newTally(b *board.Board, p board.Period, roster *Roster) tally {
	timed := b.Ties == board.Earliest
	switch {
	case b.Source == board.ReferralService:
		return &statedTally{at: p.Start}
	case b.Formula == board.Team:
		return &teamTally{roster: roster, countOwn: b.CountOwn, at: p.Start}
	case b.Formula == board.Best:
		return &pickTally{timed: timed, wins: bestUnder(Ordering{Order: b.Order})}
	case b.Formula == board.Latest && timed:
		return &timedTally{tally: &pickTally{wins: isLater, keepsIDs: true}, lastChange: lastNewAmount, keepsIDs: true}
	case b.Formula == board.Latest:
		return &pickTally{wins: isLater, keepsIDs: true}
	case b.Window == board.Rolling && (b.Aggregate != board.SumOfDays || b.Weights != nil || b.EveryDay):
		days := newDaysTally(b, p)
		if timed {
			return &timedTally{tally: days, lastChange: days.lastChange, keepsIDs: true}
		}
		return days
	case timed:
		return &timedTally{tally: &sumTally{}, lastChange: lastNonZero}
	}
	return &sumTally{at: p.Start}
}

// A settler is a tally whose figures show added scores only once it has settled.
type settler interface {
	settle(moves []referral.Move, changed func(m member.Number, before, after Figures))
}

// sumTally adds up each member's events.
type sumTally struct {
	at     event.Instant
	totals member.Column[event.Amount]
	counts member.Column[int32]
}

func (t *sumTally) add(s Score) {
	t.totals.Set(s.Member, t.totals.Get(s.Member)+s.signed())
	t.counts.Set(s.Member, t.counts.Get(s.Member)+s.Count)
}

func (t *sumTally) figures(m member.Number) Figures {
	total := t.totals.Get(m)
	return Figures{Score: total, Qualified: total != 0 || t.counts.Get(m) > 0}
}

func (t *sumTally) members() iter.Seq[member.Number] { return t.counts.Members() }

func (t *sumTally) summary(yield func(Score)) {
	for m, count := range t.counts.All() {
		yield(Score{Member: m, Count: count, At: t.at, Amount: t.totals.Get(m)})
	}
}

// statedTally holds figures worked out elsewhere: by the referral service, or
// when a period was stored.
type statedTally struct {
	at     event.Instant
	stated member.Column[Figures]
}

func (t *statedTally) add(s Score) { t.stated.Set(s.Member, teamFigures(s.Amount, s.Largest)) }

func (t *statedTally) figures(m member.Number) Figures { return t.stated.Get(m) }

func (t *statedTally) members() iter.Seq[member.Number] { return t.stated.Members() }

func (t *statedTally) summary(yield func(Score)) {
	for m, f := range t.stated.All() {
		yield(Score{Member: m, Count: 1, At: t.at, Amount: f.Total, Largest: f.Largest})
	}
}
