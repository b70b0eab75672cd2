package mirror

import (
	"iter"

	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// A line is an entrant's number within a ranking. On a board of members with one ranking,
// it is the member's own number.

// rankedFirst yields r's ranked lines in order, and then the rest of some lines.
func rankedFirst(r *ranking.LeaderboardRanking, lines iter.Seq[member.Number]) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		var ranked member.Column[bool]
		for l := range r.RankedLines {
			ranked.Set(l, true)
			if !yield(l) {
				return
			}
		}
		for l := range lines {
			if !ranked.Get(l) && !yield(l) {
				return
			}
		}
	}
}

func union(first, second iter.Seq[member.Number]) iter.Seq[member.Number] {
	var both member.Column[bool]
	return func(yield func(member.Number) bool) {
		for _, members := range [...]iter.Seq[member.Number]{first, second} {
			for m := range members {
				both.Set(m, true)
			}
		}
		both.Members()(yield)
	}
}

// linesOf yields some members' lines, of which a board of groups or tags has none.
func linesOf(r *ranking.LeaderboardRanking, members iter.Seq[member.Number]) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		if !r.Layout.RanksMembers() {
			return
		}
		for m := range members {
			for l := range r.LinesOf(m) {
				if !yield(l) {
					return
				}
			}
		}
	}
}

// linesLike yields r's lines for some of those of its ranking at a day's start.
func linesLike(r, then *ranking.LeaderboardRanking, lines iter.Seq[member.Number]) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		for l := range lines {
			key, e := then.Line(l)
			if same := r.SameLine(key, &e); same != 0 && !yield(same) {
				return
			}
		}
	}
}
