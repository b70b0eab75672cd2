package testkit

import "leaderboard/internal/testkit/naive"

// An Entry is the figures of one member in a reply. A null rank or id decodes as
// the zero value, which no real one has.
type Entry struct {
	UserID                                                   string
	Rank                                                     int
	EffectiveScore, TotalTeamPlanting, MaxDirectTeamPlanting naive.Amount
}

// EntryOf is what a reply should show for a recomputed row.
func EntryOf(row naive.Row) Entry {
	return Entry{row.UserID, row.Rank, row.Score, row.Total, row.Largest}
}
