package community

import (
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/score"
	"leaderboard/internal/domain/referral"
)

// Journal gathers what a range of the log changed. Of several changes to one
// member it keeps how things stood before the first.
type Journal struct {
	ranking.Change
	// Liked lists those whose likes may have changed.
	Liked []member.Number
	// Erased says that someone was erased, and BoardsChanged that a board was
	// defined or deleted.
	Erased, BoardsChanged bool
	LeagueSettled         bool

	hasMoved member.Column[bool]
	// expected is how many scores the first feed is given room for.
	expected int
}

// NewJournal returns an empty journal.
func NewJournal() *Journal {
	return &Journal{Change: ranking.Change{Scores: map[string][]score.Event{}}}
}

func (j *Journal) scored(feed string, e score.Event) {
	scores := j.Scores[feed]
	if len(j.Scores) == 0 {
		scores = make([]score.Event, 0, j.expected)
	}
	j.Scores[feed] = append(scores, e)
	if len(j.Order) == 0 || j.Order[len(j.Order)-1].Feed != feed {
		j.Order = append(j.Order, ranking.FeedRun{Feed: feed})
	}
	j.Order[len(j.Order)-1].Scores++
}

func (j *Journal) moved(move referral.Move) {
	if !j.hasMoved.Get(move.Member) {
		j.hasMoved.Set(move.Member, true)
		j.Moves = append(j.Moves, move)
	}
}

func (j *Journal) toggled(m member.Number, wasHidden bool) {
	if j.WasHidden == nil {
		j.WasHidden = map[member.Number]bool{}
	}
	if _, known := j.WasHidden[m]; !known {
		j.WasHidden[m] = wasHidden
	}
}

// Extend adds the scores, placements and hiding of the range that follows j's.
func (j *Journal) Extend(later *Journal) {
	for feed, scores := range later.Scores {
		j.Scores[feed] = append(j.Scores[feed], scores...)
	}
	j.Regrouped = append(j.Regrouped, later.Regrouped...)
	j.Order = append(j.Order, later.Order...)
	for _, move := range later.Moves {
		j.moved(move)
	}
	for m := range later.Revoided.Members() {
		j.Revoided.Set(m, true)
	}
	for m, wasHidden := range later.WasHidden {
		j.toggled(m, wasHidden)
	}
}
