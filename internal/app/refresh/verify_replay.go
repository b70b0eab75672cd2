package refresh

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// stepsAtOnce bounds the memory of a verification, since each step holds a batch of periods.
const stepsAtOnce = 2

// steps holds work to do on the state that the log gave at each of some positions.
type steps map[event.Position][]func(ctx context.Context, then *projection.Snapshot) error

func (s steps) add(position event.Position, step func(context.Context, *projection.Snapshot) error) {
	s[position] = append(s[position], step)
}

// run replays the log once, and goes on with it while the steps of a position run.
func (s steps) run(ctx context.Context, replay *projection.Replay) error {
	running, ctx := supervise.WithContext(ctx)
	running.SetLimit(1 + stepsAtOnce)
	running.Go(func() error {
		for _, position := range slices.Sorted(maps.Keys(s)) {
			then, err := replay.To(ctx, position)
			if err != nil {
				return err
			}
			for _, step := range s[position] {
				running.Go(func() error { return step(ctx, then) })
			}
		}
		return nil
	})
	return running.Wait()
}

// recomputation asks for a stored period as the log gave it at a position.
type recomputation struct {
	period   *storedPeriod
	position event.Position
	// use is given the period's scores, not yet ranked, and returns any difference.
	use func(ctx context.Context, then *projection.Snapshot, w *ranking.Writer) (string, error)
	// difference receives that.
	difference *string
}

// recompute adds the steps that work periods out. They go in order of time, so that a
// batch reads one range of the log, and rolling periods can share their days.
func (s steps) recompute(log projection.Scanner, all []recomputation) {
	slices.SortStableFunc(all, func(a, b recomputation) int { return cmp.Compare(a.period.Period.End, b.period.Period.End) })
	byPosition := map[event.Position][]recomputation{}
	for _, r := range all {
		byPosition[r.position] = append(byPosition[r.position], r)
	}
	for position, together := range byPosition {
		for _, group := range projection.ByFeeds(together, func(r recomputation) *ranking.Plan { return r.period.plan }) {
			s.add(position, func(ctx context.Context, then *projection.Snapshot) error { return recomputeAll(ctx, log, then, group) })
		}
	}
}

func recomputeAll(ctx context.Context, log projection.Scanner, then *projection.Snapshot, asked []recomputation) error {
	var possible []recomputation
	var targets []projection.Target
	for _, r := range asked {
		if plan, unknown := then.Plan(r.period.Board); unknown == nil && then.Position() == r.position {
			possible, targets = append(possible, r), append(targets, projection.Target{Plan: plan, Period: r.period.Period})
		} else {
			*r.difference = r.period.at("as recorded").differs(fmt.Sprintf("the log has no such board at position %d", r.position))
		}
	}
	for len(targets) > 0 {
		built, err := projection.BuildBatch(ctx, log, then, targets)
		if err != nil {
			return err
		}
		err = sideBySide(built, func(i int, w *ranking.Writer) (err error) {
			*possible[i].difference, err = possible[i].use(ctx, then, w)
			return err
		})
		if err != nil {
			return err
		}
		possible, targets = possible[len(built):], targets[len(built):]
	}
	return nil
}

// sideBySide uses two writers at a time, and drops each when it is done.
func sideBySide(built []*ranking.Writer, use func(int, *ranking.Writer) error) error {
	var using supervise.Group
	using.SetLimit(2)
	for i, w := range built {
		built[i] = nil
		using.Go(func() error { return use(i, w) })
	}
	return using.Wait()
}
