package projection

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"

	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

func pastWithTree(members int) func(context.Context) (*Past, error) {
	return func(context.Context) (*Past, error) {
		return &Past{LeaderboardRanking: ranking.Standings{}.Ranking(board.Period{}, ranking.Roster{}), TreeMembers: members}, nil
	}
}

func TestTeamReadsOfManyDaysStayWithinTheirOwnMemory(t *testing.T) {
	cache, listed := newPastCache(), PastKey{Period: "listed"}
	if _, err := cache.Load(t.Context(), listed, PastContent{}, pastWithTree(0)); err != nil {
		t.Fatal(err)
	}
	day := func(n int) PastKey { return PastKey{Period: fmt.Sprint(n), Teams: true} }
	for n := range 80 {
		if _, err := cache.Load(t.Context(), day(n), PastContent{}, pastWithTree(500_000)); err != nil {
			t.Fatal(err)
		}
	}
	held := 0
	for n := range 80 {
		if cache.Peek(day(n), PastContent{}) != nil {
			held++
		}
	}
	if held != 5 || cache.Peek(listed, PastContent{}) == nil {
		t.Errorf("%d trees of 24 MB are held in 128 MB, or the other period was pushed out", held)
	}
}

func TestOtherPastReadsDoNotWaitForTeamReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, release := newPastCache(), make(chan struct{})
		var reading sync.WaitGroup
		for n := range 30 {
			reading.Go(func() {
				_, _ = cache.Load(t.Context(), PastKey{Period: fmt.Sprint(n), Teams: true}, PastContent{}, func(ctx context.Context) (*Past, error) {
					<-release
					return pastWithTree(1)(ctx)
				})
			})
		}
		synctest.Wait()
		if _, err := cache.Load(t.Context(), PastKey{}, PastContent{}, pastWithTree(0)); err != nil {
			t.Error(err)
		}
		close(release)
		reading.Wait()
	})
}

func TestALoadThatPanicsFailsOnlyItsReaders(t *testing.T) {
	cache := newPastCache()
	for range MaxLoading + 1 {
		_, err := cache.Load(t.Context(), PastKey{}, PastContent{}, func(context.Context) (*Past, error) { panic("broken") })
		if !errors.Is(err, supervise.ErrPanic) {
			t.Fatalf("the load gave %v", err)
		}
	}
	if _, err := cache.Load(t.Context(), PastKey{}, PastContent{}, pastWithTree(0)); err != nil {
		t.Error(err)
	}
}
