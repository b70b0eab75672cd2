package refresh

import (
	"fmt"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/index"
)

// location names a copy of a period. Its comparisons return the first difference from
// what the log gives, or "".
type location struct {
	board         board.Slug
	period, where string
}

func (l location) differs(how string) string {
	return fmt.Sprintf("%s %s, %s: %s", l.board, l.period, l.where, how)
}

func (l location) compareWhole(found, wanted *ranking.LeaderboardRanking) string {
	if isSame(found, wanted) {
		return ""
	}
	var got, want []ranking.Entry
	for one := range wanted.Rankings {
		under, twin := l, found.Under(one.Key)
		if one.Key != "" {
			under.where = fmt.Sprintf("%s under the key %q", l.where, one.Key)
		}
		for from := 0; from < max(twin.All().Len(), one.All().Len()); from += member.Batch {
			got = twin.AppendEntries(got[:0], twin.All(), from, from+member.Batch)
			want = one.AppendEntries(want[:0], one.All(), from, from+member.Batch)
			if difference := under.compareEntries(from, got, want); difference != "" {
				return difference
			}
		}
	}
	switch {
	case found.Count() != wanted.Count():
		return l.differs(fmt.Sprintf("it has %d entries, but the log gives %d", found.Count(), wanted.Count()))
	case found.HasUnranked() && found.UnrankedFingerprint() != wanted.UnrankedFingerprint():
		return l.differs("the figures of its unranked members, teams or contributions are not those that the log gives")
	}
	return ""
}

// isSame is much quicker than comparing entries, which may still agree if it reports false.
// Both rankings must number members alike.
func isSame(found, wanted *ranking.LeaderboardRanking) bool {
	if !wanted.Layout.RanksMembers() || found.Count() != wanted.Count() {
		return false
	}
	var got, want []index.Item
	for one := range wanted.Rankings {
		twin := found.Under(one.Key).All()
		for from := 0; from < one.All().Len(); from += member.Batch {
			got = slices.AppendSeq(got[:0], twin.Items(from, from+member.Batch))
			want = slices.AppendSeq(want[:0], one.All().Items(from, from+member.Batch))
			if !slices.Equal(got, want) {
				return false
			}
		}
	}
	return found.Content() == wanted.Content()
}

// compareEntries compares two runs of entries that start at a place.
func (l location) compareEntries(from int, found, wanted []ranking.Entry) string {
	nobody := new(ranking.Entry)
	for i := range max(len(found), len(wanted)) {
		got, want := nobody, nobody
		if i < len(found) {
			got = &found[i]
		}
		if i < len(wanted) {
			want = &wanted[i]
		}
		if !sameEntry(got, want) {
			return l.differs(fmt.Sprintf("line %d is %s, but the log gives %s", from+i+1, describe(got), describe(want)))
		}
	}
	return ""
}

// sameEntry leaves out the figures that are not stored everywhere. An erasure takes a
// score's metadata out of the log, which then names no Winner.
func sameEntry(got, want *ranking.Entry) bool {
	return got.UserID == want.UserID && got.Key == want.Key && got.Position == want.Position && got.Rank == want.Rank &&
		got.Score == want.Score && got.Total == want.Total && got.Largest == want.Largest && got.ThenBy == want.ThenBy &&
		got.Barred == want.Barred && (got.Winner == want.Winner || want.Winner == "")
}

func describe(e *ranking.Entry) string {
	if e.UserID == "" {
		return "no one"
	}
	text := fmt.Sprintf("%q at position %d with rank %d and score %s (team %s, largest %s)", e.UserID, e.Position, e.Rank, e.Score, e.Total, e.Largest)
	if e.Winner != "" {
		text += fmt.Sprintf(" from event %q", e.Winner)
	}
	return text
}
