package community

import (
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/referral"
)

// Journal gathers a ranking.Change. Of several changes to one member it keeps
// how things stood before the first.
type Journal struct {
	ranking.Change
	// Reprofiled and Liked list those whose profile or likes may have changed.
	Reprofiled, Liked []member.Number

	hasMoved member.Column[bool]
}

// NewJournal returns an empty journal.
func NewJournal() *Journal {
	return &Journal{Change: ranking.Change{Scores: map[string][]ranking.Score{}}}
}

func (j *Journal) scored(feed string, scores ...ranking.Score) {
	j.Scores[feed] = append(j.Scores[feed], scores...)
}

func (j *Journal) moved(move referral.Move) {
	if !j.hasMoved.Get(move.Member) {
		j.hasMoved.Set(move.Member, true)
		j.Moves = append(j.Moves, move)
	}
}

func (j *Journal) toggled(m member.Number, wasHidden bool) {
	keepFirst(&j.Toggled, m, wasHidden)
}

func (j *Journal) relocated(m member.Number, from member.Place) {
	keepFirst(&j.Relocated, m, from)
}

func keepFirst[T bool | member.Place](values *map[member.Number]T, m member.Number, value T) {
	if *values == nil {
		*values = map[member.Number]T{}
	}
	if _, known := (*values)[m]; !known {
		(*values)[m] = value
	}
}

// Extend adds the stretch of the log that follows j's.
func (j *Journal) Extend(later *Journal) {
	for feed, scores := range later.Scores {
		j.scored(feed, scores...)
	}
	for _, move := range later.Moves {
		j.moved(move)
	}
	for m, wasHidden := range later.Toggled {
		j.toggled(m, wasHidden)
	}
	for m, from := range later.Relocated {
		j.relocated(m, from)
	}
}
