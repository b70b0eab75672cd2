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

// job is an ended period that has to be worked out.
type job struct {
	projection.Want
	// stored has no status when the period has never been stored.
	stored ranking.Record
	// revision is the number to finalize the result as, or 0.
	revision int
	scores   int
}

// ended lists the periods of a board that have ended and hold scores, are
// stored, or are the board's own, with what is stored of each. It deletes what
// was stored under a window that the board no longer has.
func (p *pass) ended(ctx context.Context, b *board.Board) ([]job, error) {
	records, err := p.db.Tables().Rankings.Records(ctx, b.Slug, 0, math.MaxInt32)
	if err != nil {
		return nil, err
	}
	jobs := map[string]job{}
	list := func(period board.Period, stored ranking.Record) {
		jobs[period.Key] = job{Want: projection.Want{Board: b, Period: period}, stored: stored}
	}
	for period := b.PeriodAt(b.Since); period.End <= p.at && !b.HasOnePeriod(); period = b.PeriodAt(period.End) {
		list(period, ranking.Record{})
	}
	p.view.Hold(func() {
		for _, period := range p.view.Activity.Ended(b, p.at) {
			list(period, ranking.Record{})
		}
	})
	for _, record := range records {
		period, err := b.Resolve(record.Period.Key, p.at)
		if err == nil && period.End <= p.at {
			list(period, record)
		}
		if err != nil && record.Status != board.Finalized && record.Version != b.Version {
			if err := p.drop(ctx, b, record.Period.Key); err != nil {
				return nil, err
			}
		}
	}
	return slices.SortedFunc(maps.Values(jobs), byEnd), nil
}

func byEnd(a, b job) int { return cmp.Compare(a.Period.End, b.Period.End) }

func (p *pass) drop(ctx context.Context, b *board.Board, key string) error {
	return p.commit(ctx, func(ctx context.Context, tx store.Tables) error {
		if err := p.unchanged(b); err != nil {
			return err
		}
		return tx.Rankings.Delete(ctx, b.Slug, key)
	})
}

// plan lists, oldest first, the ended periods that may have changed since they
// were stored or are ready to be finalized.
func (p *pass) plan(ctx context.Context) (jobs []job, err error) {
	// What was stored in format 1 is compared once under today's rules.
	format1Until, err := store.Format1Until(ctx, p.db.Tables().Cursors)
	if err != nil {
		return nil, err
	}
	for _, b := range p.view.CurrentBoards() {
		ended, err := p.ended(ctx, b)
		if err != nil {
			return nil, err
		}
		p.view.Hold(func() {
			for _, j := range ended {
				if p.ripe(j) {
					j.revision = 1
				}
				settled := j.stored.Status == board.Closed || j.stored.Status == board.Finalized
				if j.revision != 0 || !settled || j.stored.Checked <= format1Until || j.stored.Checked < p.view.Activity.Changed(b, j.Period) {
					j.scores = p.view.Activity.Stretch(b.Feed(), j.Period).Scores
					jobs = append(jobs, j)
				}
			}
		})
	}
	slices.SortStableFunc(jobs, byEnd)
	return jobs, nil
}

// ripe reports whether a period is to be finalized now.
func (p *pass) ripe(j job) bool {
	return j.stored.Status != board.Finalized && j.Board.Publishes(j.Period) && !j.Board.Hold &&
		j.Period.End+event.Instant(p.options.Grace) <= p.at && j.Period.End <= p.complete &&
		(j.Board.Source == "" || p.pulled[j.Want])
}
