package refresh

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// scoresPerScan bounds the memory of the periods that are built together.
const scoresPerScan = 10_000_000

// result is a whole period as of a position.
type result struct {
	ranking.Standings
	fingerprint uint64
	position    event.Position
}

func resultOf(r *ranking.LeaderboardRanking, names *member.Names, position event.Position) result {
	return result{r.WholeStandings(names), r.Fingerprint(), position}
}

// eachResult works jobs out in order, many to one pass over the log. A period
// that is still live is copied instead.
func eachResult(ctx context.Context, v *projection.View, jobs []job, use func(job, result) error) error {
	for len(jobs) > 0 {
		var wants []projection.Want
		var copied *result
		v.Hold(func() {
			for scores := 0; len(wants) < len(jobs) && scores < scoresPerScan; {
				j := jobs[len(wants)]
				if live := v.Live(j.Board, j.Period); live != nil {
					if len(wants) == 0 {
						copied = new(resultOf(live, v.Members.FreezeNames(), v.Position))
					}
					break
				}
				wants, scores = append(wants, j.Want), scores+j.scores
			}
		})
		if copied != nil {
			if err := use(jobs[0], *copied); err != nil {
				return err
			}
			jobs = jobs[1:]
			continue
		}
		built, err := v.Build(ctx, wants)
		if err == nil {
			err = useEach(built, jobs, use)
		}
		if err != nil {
			return err
		}
		jobs = jobs[len(wants):]
	}
	return nil
}

// useEach sorts each ranking while the one before is being used, and then drops it.
func useEach(built projection.Built, jobs []job, use func(job, result) error) error {
	var using supervise.Group
	defer func() { _ = using.Wait() }() // after a panic, too
	for i, r := range built.Rankings {
		built.Rankings[i] = nil
		r.Rank()
		ranked := resultOf(r, built.Names, built.Position)
		if err := using.Wait(); err != nil {
			return err
		}
		using.Go(func() error { return use(jobs[i], ranked) })
	}
	return using.Wait()
}
