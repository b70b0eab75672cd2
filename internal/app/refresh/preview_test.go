package refresh

import (
	"slices"
	"testing"

	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

func TestAPageOfChangesIsThatRangeOfTheWholeList(t *testing.T) {
	var whole []ranking.Difference
	var first, second changeList
	for m := range member.Number(700) {
		whole = append(whole, ranking.Difference{Member: m})
		if m < 300 {
			first.add(whole[m])
		} else {
			second.add(whole[m])
		}
	}
	for _, offset := range []int{0, 1, 255, 256, 300, 699, 700, 9999} {
		for _, limit := range []int{1, 44, 256, 1000} {
			want := whole[min(offset, len(whole)):min(offset+limit, len(whole))]
			if got := slices.Concat(first, second).page(offset, limit); !slices.Equal(got, want) {
				t.Errorf("%d changes from %d: got %d, or others", limit, offset, len(got))
			}
		}
	}
}
