package testkit

import (
	"cmp"
	"slices"
	"strings"

	"leaderboard/internal/testkit/naive"
)

// Scores holds the ranked members' scores, by the key of their ranking.
type Scores map[string]map[string]naive.Amount

// Add adds to a member's score.
func (s Scores) Add(key, member string, amount naive.Amount) {
	if s[key] == nil {
		s[key] = map[string]naive.Amount{}
	}
	s[key][member] += amount
}

// A Line is one entry of a split board or league.
type Line struct {
	Key, UserID           string
	Rank                  int
	EffectiveScore, Prize naive.Amount
}

// ranking lists one key's members in order. Those who tie share their places' prizes.
func (s Scores) ranking(key string) (lines []Line) {
	for member, score := range s[key] {
		lines = append(lines, Line{Key: key, UserID: member, EffectiveScore: score})
	}
	slices.SortFunc(lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(b.EffectiveScore, a.EffectiveScore), strings.Compare(a.UserID, b.UserID))
	})
	for first, end := 0, 0; first < len(lines); first = end {
		var pool naive.Amount
		for ; end < len(lines) && lines[end].EffectiveScore == lines[first].EffectiveScore; end++ {
			if end < len(placePrizes) {
				pool += placePrizes[end]
			}
		}
		for i := first; i < end; i++ {
			lines[i].Rank, lines[i].Prize = first+1, pool/naive.Amount(end-first)
		}
	}
	return lines
}

// leaders returns those who finish in a place that is promoted.
func (s Scores) leaders() map[string]bool {
	leaders := map[string]bool{}
	for key := range s {
		lines := s.ranking(key)
		for _, line := range lines[:min(promoted, len(lines))] {
			leaders[line.UserID] = true
		}
	}
	return leaders
}
