package score

import (
	"iter"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Given is a Scorer whose figures were worked out elsewhere: by the referral
// service, or when a period was stored. The zero Given is ready to use.
type Given struct {
	individual
	start   event.Instant
	figures member.Column[Figures]
}

// Set replaces a member's figures.
func (g *Given) Set(m member.Number, f Figures) { g.figures.Set(m, f) }

// Add takes pulled team figures.
func (g *Given) Add(e Event) { g.Set(e.Member, teamFigures(e.Amount, e.Largest)) }

// Figures implements Scorer.
func (g *Given) Figures(m member.Number) Figures { return g.figures.Get(m) }

// Members implements Scorer.
func (g *Given) Members() iter.Seq[member.Number] { return g.figures.Members() }

// Summary implements Scorer.
func (g *Given) Summary(yield func(Event)) {
	for m, f := range g.figures.All() {
		yield(Event{Member: m, Count: 1, At: g.start, Amount: f.Total, Largest: f.Largest})
	}
}

// Snapshot implements Scorer.
func (g *Given) Snapshot() Scorer { return &Given{start: g.start, figures: g.figures.Snapshot()} }
