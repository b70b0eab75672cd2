package ranking_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// plainOutcomes lists a ranking's members, each with an outcome as New.
func plainOutcomes(s *fixture, prizes board.Prizes) (all []ranking.Difference) {
	list := s.lines(s.live)
	for i, award := range plainAwards(list, prizes, s.plan.Order) {
		e := list[i]
		all = append(all, ranking.Difference{UserID: e.UserID, Member: e.Member, New: ranking.Outcome{Rank: e.Rank, Score: e.Score, Award: &award}})
	}
	return all
}

func TestDifferencesAndPayeesMatchAComparisonOfTwoLists(t *testing.T) {
	for seed := range uint64(40) {
		dice := rand.New(rand.NewPCG(seed, 21))
		s := newFixture(t, board.Rules{Formula: board.Sum, Ties: []board.Ties{board.Shared, board.Dense, board.Earliest}[dice.IntN(3)]})
		change := func(scores int) (ranking.Result, []ranking.Difference) {
			for range scores {
				s.apply(t, []event.Event{planting(dice.IntN(300), 1+dice.IntN(90)), {Kind: event.Hidden, User: id(dice.IntN(300)), On: dice.IntN(4) == 0}})
			}
			prizes := board.Prizes{Bands: drawBands(dice, board.Descending, dice.IntN(2) == 0)[:1], PrizeTies: board.SharePrizes}
			return ranking.Result{Ranking: s.live.Snapshot(s.Snapshot().Roster()), Prizes: prizes}, plainOutcomes(s, prizes)
		}
		old, before := change(dice.IntN(400))
		revised, after := change(dice.IntN(20))

		unranked := ranking.Outcome{Award: new(ranking.Award)}
		outcomeIn := func(list []ranking.Difference, id event.MemberID) ranking.Outcome {
			if i := slices.IndexFunc(list, func(d ranking.Difference) bool { return d.UserID == id }); i >= 0 {
				return list[i].New
			}
			return unranked
		}
		var differences, payees []ranking.Difference
		for _, d := range after {
			d.Old = outcomeIn(before, d.UserID)
			if d.Old.Rank != d.New.Rank || d.Old.Score != d.New.Score || *d.Old.Award != *d.New.Award {
				differences = append(differences, d)
			}
			if d.New.Award.Prize != 0 {
				payees = append(payees, d)
			}
		}
		for _, d := range before {
			d.Old, d.New = d.New, outcomeIn(after, d.UserID)
			if d.New.Rank == 0 {
				differences = append(differences, d)
			}
			if d.Old.Award.Prize != 0 && d.New.Award.Prize == 0 {
				payees = append(payees, d)
			}
		}
		if diff := cmp.Diff(differences, slices.Collect(revised.Differences(old))) + cmp.Diff(payees, slices.Collect(revised.Payees(old))); diff != "" {
			t.Fatalf("seed %d: %s", seed, diff)
		}
	}
}
