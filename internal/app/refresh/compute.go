package refresh

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/ranking"
)

// scoresPerScan bounds the memory of the periods that are built together.
const scoresPerScan = 10_000_000

// compute works periods out as of a snapshot, many to one pass over the log, and
// calls use with each one's index and ranking, in order. A period that is live in
// the snapshot needs no work.
func (s *Service) compute(ctx context.Context, state *projection.Snapshot, targets []projection.Target, use func(int, *ranking.LeaderboardRanking) error) error {
	for first, next := 0, 0; first < len(targets); first = next {
		for scores := 0; next < len(targets) && scores < scoresPerScan && state.Live(targets[next]) == nil; next++ {
			scores += state.ScoresOf(targets[next].Plan, targets[next].Period).Scores
		}
		built, err := projection.Build(ctx, s.Log, state, targets[first:next])
		if err == nil {
			err = rankEach(built, func(i int, r *ranking.LeaderboardRanking) error { return use(first+i, r) })
		}
		if err == nil && next == first {
			err, next = use(first, state.Live(targets[first])), next+1
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rankEach sorts each ranking while the one before is being used, and then drops it.
func rankEach(built []*ranking.Writer, use func(int, *ranking.LeaderboardRanking) error) error {
	var using supervise.Group
	defer func() { _ = using.Wait() }() // after a panic, too
	for i, w := range built {
		built[i] = nil
		w.Rank()
		if err := using.Wait(); err != nil {
			return err
		}
		using.Go(func() error { return use(i, w.LeaderboardRanking) })
	}
	return using.Wait()
}
