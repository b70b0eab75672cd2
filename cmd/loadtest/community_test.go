package main

import (
	"slices"
	"testing"
)

func TestTheDriverRanksTeamsWithoutTheirLargestAndSharesTies(t *testing.T) {
	c := &community{
		// Member 0 has teams of 100, 80 and 50; members 1 and 2 each have a smaller team of 30.
		referrer: []int32{0, 0, 0, 0, 1, 1, 2, 2},
		planted:  []int64{999, 10, 20, 50, 60, 30, 30, 30},
	}
	r := c.ranking(teamBoard)
	if want := []int64{130, 30, 30, 0, 0, 0, 0, 0}; !slices.Equal(r.scores, want) {
		t.Errorf("scores = %v, want %v", r.scores, want)
	}
	var ranks []int64
	for _, member := range r.members {
		ranks = append(ranks, r.rank(member))
	}
	if want := []int64{1, 2, 2}; !slices.Equal(ranks, want) {
		t.Errorf("ranks = %v, want %v", ranks, want)
	}
}

func TestEventIDsAreUniqueAndAscendOnlyWhenAsked(t *testing.T) {
	for order, ascend := range map[string]bool{"ascending": true, "random": false} {
		var ids []string
		for n := range uint64(5000) {
			ids = append(ids, string(appendEventID(nil, n, order)))
		}
		if slices.IsSorted(ids) != ascend {
			t.Errorf("%s ids ascend: %v, want %v", order, !ascend, ascend)
		}
		slices.Sort(ids)
		if unique := len(slices.Compact(ids)); unique != 5000 {
			t.Errorf("%d of 5000 %s ids are unique", unique, order)
		}
	}
}
