package projection_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/event"
)

// Each sender has members of its own, so it knows their scores whatever the others send.
// Refunds of the best scores use up the spare ones, so that some updates need a refill.
func TestAReadAfterALargeWriteShowsAllOfIt(t *testing.T) {
	const senders, rounds, members = 3, 8, 10
	in := start(t, newDatabase(t))
	today := defineBest(t, in.Projector)
	must(t, in.EnsureLive(t.Context(), today))

	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			dice := rand.New(rand.NewPCG(1, uint64(sender)))
			live := map[event.MemberID]map[int]string{}
			for round := range rounds {
				var batch []string
				for _, m := range slices.Sorted(maps.Keys(live)) {
					amounts := slices.Sorted(maps.Keys(live[m]))
					for _, amount := range amounts[1+dice.IntN(len(amounts)):] {
						batch = append(batch, fmt.Sprintf(`{"id":"undo-%[1]s","type":"retraction","targetId":%[1]q}`, live[m][amount]))
						delete(live[m], amount)
					}
				}
				for i := range projection.LargeUpdate {
					m, id := event.MemberID(fmt.Sprint("m", sender, "-", i%members)), fmt.Sprint("s", sender, "-", round, "-", i)
					amount := 1 + (dice.IntN(1000)*rounds+round)*projection.LargeUpdate + i
					if live[m] == nil {
						live[m] = map[int]string{}
					}
					live[m][amount] = id
					batch = append(batch, fmt.Sprintf(`{"id":%q,"type":"score","userId":%q,"amount":%d}`, id, m, amount))
				}
				in.submit(batch...)
				s, err := in.Snapshot()
				if err != nil {
					t.Error(err)
					return
				}
				for m, scores := range live {
					want := event.Amount(slices.Max(slices.Collect(maps.Keys(scores)))) * event.One
					if got := s.Live(today).Figures(s.Find(m)).Score; got != want {
						t.Errorf("after round %d, %s has %s, want %s", round, m, got, want)
					}
				}
			}
		})
	}
	sending.Wait()
}

func TestAPanicInTheRankingsOfALargeWriteIsNeverShown(t *testing.T) {
	in := start(t, newDatabase(t))
	must(t, in.lead("ann", "1", 5))
	damaged := in.snapshot().Epoch
	in.DamageRankings()
	var scores []string
	for i := range projection.LargeUpdate {
		scores = append(scores, fmt.Sprintf(`{"id":"s%d","type":"score","userId":"ann%d","amount":1}`, i, 1+i%2))
	}
	in.submit(scores...)

	epoch, err := projection.Get(in.Projector, func(s *projection.Snapshot) (int64, error) { return s.Epoch, nil })
	if epoch == damaged || err != nil && !errors.Is(err, projection.ErrNotReady) {
		t.Fatalf("a read gave the damaged state: %v, and the error %v", epoch == damaged, err)
	}
	in.awaitReady()
	wantDaily(t, in.snapshot(), fmt.Sprintf("ann=%d ", 5+projection.LargeUpdate/2))
}
