package refresh

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// job is an ended period, and what is to be done about it.
type job struct {
	projection.Target
	// stored has no status when the period has never been stored.
	stored ranking.Record
	// revision is the number to finalize the result as, or 0.
	revision int
}

func byEnd(a, b job) int { return cmp.Compare(a.Period.End, b.Period.End) }

// endedPeriods lists the periods of a board that have ended and hold scores, are
// stored, or are the board's own, with what is stored of each. It deletes what was
// stored under a window that the board no longer has.
func (p *pass) endedPeriods(ctx context.Context, plan *ranking.Plan) ([]job, error) {
	records, err := p.Rankings.Records(ctx, plan.Slug, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	jobs := map[string]job{}
	list := func(period board.Period, stored ranking.Record) {
		jobs[period.Key] = job{Target: projection.Target{Plan: plan, Period: period}, stored: stored}
	}
	for period := plan.PeriodAt(plan.Since); period.End <= p.at && !plan.HasOnePeriod(); period = plan.PeriodAt(period.End) {
		list(period, ranking.Record{})
	}
	for _, period := range p.state.EndedPeriods(plan, p.at) {
		list(period, ranking.Record{})
	}
	for _, record := range records {
		period, err := plan.Resolve(record.Period.Key, p.at)
		if err == nil && period.End <= p.at {
			list(period, record)
		}
		if err != nil && record.Status != board.Finalized && record.Version != plan.Version {
			if err := p.delete(ctx, plan, record.Period.Key); err != nil {
				return nil, err
			}
		}
	}
	return slices.SortedFunc(maps.Values(jobs), byEnd), nil
}

func (p *pass) delete(ctx context.Context, plan *ranking.Plan, key string) error {
	return p.commitAndNotify(ctx, func(ctx context.Context, tx *transaction) error {
		if err := tx.unchanged(plan); err != nil {
			return err
		}
		return tx.Rankings.Delete(ctx, plan.Slug, key)
	})
}

// plan lists, oldest first, the ended periods that may have changed since they
// were stored or are ready to be finalized.
func (p *pass) plan(ctx context.Context) (jobs []job, err error) {
	// What was stored in format 1 is compared once under today's rules.
	format1Until, err := store.Format1Until(ctx, p.Cursors)
	if err != nil {
		return nil, err
	}
	for _, plan := range p.state.Plans() {
		ended, err := p.endedPeriods(ctx, plan)
		if err != nil {
			return nil, err
		}
		for _, j := range ended {
			if p.readyToFinalize(j) {
				j.revision = 1
			}
			storedWhole := j.stored.Status == board.Closed || j.stored.Status == board.Finalized
			if j.revision != 0 || !storedWhole || j.stored.Checked <= format1Until || j.stored.Checked < p.state.LastChange(plan, j.Period) {
				jobs = append(jobs, j)
			}
		}
	}
	slices.SortStableFunc(jobs, byEnd)
	return jobs, nil
}

func (p *pass) readyToFinalize(j job) bool {
	return j.stored.Status != board.Finalized && j.Plan.Publishes(j.Period) && !j.Plan.Hold &&
		j.Period.End+event.Instant(p.Grace) <= p.at && j.Period.End <= p.complete &&
		(j.Plan.Source == "" || p.pulled[j.Target])
}
