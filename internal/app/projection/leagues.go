package projection

import (
	"context"
	"fmt"
	"slices"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/league"
	"leaderboard/internal/domain/ranking"
)

// SettleLeagues returns once every league's ended periods are settled. Each write
// calls it first, so whatever arrives after a period's end is logged after its
// settlement, even if no instance was running at the time.
func (p *Projector) SettleLeagues(ctx context.Context) error {
	for s := p.state.Load(); s != nil && s.nextSettlement.Load() != int64(board.Forever); s = p.state.Load() {
		// A settlement cannot be undone, so a period has ended only when both clocks say so.
		now := min(event.InstantOf(p.now()), event.InstantOf(p.SteadyNow()))
		if int64(now) < s.nextSettlement.Load() {
			break
		}
		_, err := p.building.Do(ctx, fmt.Sprint(s.Epoch, "/leagues"), func(ctx context.Context) (struct{}, error) {
			return struct{}{}, p.settleOnePeriod(ctx, s, now)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// settleOnePeriod settles a period of each league that has one due. It decides on a
// snapshot, and logs only what no other instance has settled or redefined meanwhile.
func (p *Projector) settleOnePeriod(ctx context.Context, s *state, now event.Instant) error {
	if err := p.Sync(ctx); err != nil {
		return err
	}
	then, err := s.lockedSnapshot()
	if err != nil {
		return err
	}
	var entries []event.Event
	for _, plan := range then.Plans() {
		if plan.League == nil || then.League(plan.Slug).Unsettled(plan.Board).End > now {
			continue
		}
		settlement, err := p.settlementOf(ctx, then, plan, now)
		if err != nil {
			return err
		}
		entries = append(entries, settlement.Entry(plan.Slug))
	}
	if len(entries) == 0 {
		return nil
	}
	_, err = p.commit(ctx, func(_ context.Context, _ store.Tables, latest *Snapshot) ([]event.Event, error) {
		return slices.DeleteFunc(slices.Clone(entries), func(e event.Event) bool {
			slug := board.Slug(e.Board)
			b := latest.Board(slug)
			return latest.Epoch != then.Epoch || b == nil || b.Version != then.Board(slug).Version ||
				latest.League(slug).SettledUntil != then.League(slug).SettledUntil
		}), nil
	})
	return err
}

// settlementOf decides a league's first ended period that has scores, or else its last.
func (p *Projector) settlementOf(ctx context.Context, s *Snapshot, plan *ranking.Plan, now event.Instant) (league.Settlement, error) {
	of := Target{plan, s.League(plan.Slug).Unsettled(plan.Board)}
	for s.ScoresOf(plan, of.Period).Scores == 0 {
		next := plan.PeriodAt(of.Period.End)
		if next.End > now {
			return league.Settlement{End: of.Period.End}, nil
		}
		of.Period = next
	}
	if live := s.Live(of); live != nil {
		return live.Settlement(), nil
	}
	built, err := Build(ctx, p.db.Tables().Log, s, []Target{of})
	if err != nil {
		return league.Settlement{}, err
	}
	built[0].Rank()
	return built[0].Settlement(), nil
}
