package projection_test

import (
	"fmt"
	"testing"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/event"
)

// If each refund were committed during the refill before it, the board would be set
// aside again as soon as it was back, and no read would find it until the refunds ended.
func TestABoardCanBeReadBetweenLargeWritesThatEachNeedARefill(t *testing.T) {
	const rounds, scoresEach = 4, 6
	in := start(t, newDatabase(t))
	today := defineBest(t, in.Projector)
	must(t, in.EnsureLive(t.Context(), today))

	var scores []string
	var refunds [rounds][]string
	for i := range rounds * projection.LargeUpdate * scoresEach {
		m, amount := i/scoresEach, 1+i%scoresEach
		scores = append(scores, fmt.Sprintf(`{"id":"s%d","type":"score","userId":"m%d","amount":%d}`, i, m, amount))
		if amount > 1 {
			refunds[m%rounds] = append(refunds[m%rounds], fmt.Sprintf(`{"id":"r%[1]d","type":"retraction","targetId":"s%[1]d"}`, i))
		}
	}
	in.submit(scores...)
	in.submit(refunds[0]...)
	for round := 1; round < rounds; round++ {
		in.submit(refunds[round]...)
		must(t, in.Read(func(s *projection.Snapshot) error {
			live := s.Live(today)
			if live == nil {
				t.Errorf("after round %d, the board is set aside", round)
			} else if got := live.Figures(s.Find(event.MemberID(fmt.Sprint("m", round)))).Score; got != event.One {
				t.Errorf("after round %d, a refunded member has %s, want 1", round, got)
			}
			return nil
		}))
	}
}
