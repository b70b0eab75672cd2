package refresh

import (
	"cmp"
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

// storeEnded brings every ended period up to date with the log.
func (p *pass) storeEnded(ctx context.Context) error {
	jobs, err := p.plan(ctx)
	if err != nil {
		return err
	}
	if err := p.narrow(ctx, jobs); err != nil {
		return err
	}
	batch := &endedBatch{pass: p}
	defer func() { _ = batch.committing.Wait() }() // after a failure, too
	var left []job
	var targets []projection.Target
	for _, j := range jobs {
		done, err := p.updateFromStored(ctx, j, batch)
		if err != nil {
			return err
		}
		if !done {
			left, targets = append(left, j), append(targets, j.Target)
		}
	}
	err = p.compute(ctx, targets, func(i int, r *ranking.LeaderboardRanking) error { return p.updateTo(ctx, left[i], r, batch) })
	if err != nil {
		return err
	}
	p.computed += len(left)
	if err := cmp.Or(batch.flush(ctx), batch.committing.Wait()); err != nil {
		return err
	}
	return p.saveChecked(ctx, batch.kept)
}

// updateTo stores r, which is a job's period as it comes out now, or notes how that compares.
func (p *pass) updateTo(ctx context.Context, j job, r *ranking.LeaderboardRanking, batch *endedBatch) (err error) {
	switch {
	case j.stored.Status == board.Finalized:
		j.stored, err = p.recheck(ctx, j, r, r.Digest())
	case j.stored.Status != board.Closed || j.revision != 0 || j.inFormat1 || j.changedTo(r) || j.stored.DetailsFingerprint != r.DetailsFingerprint():
		change, err := p.prepareEnded(ctx, j, r)
		if err != nil {
			return err
		}
		return batch.add(ctx, change)
	}
	batch.keep(j)
	return err
}

// saveChecked stores the records of periods whose standings stay as they are.
func (p *pass) saveChecked(ctx context.Context, checked []job) error {
	if len(checked) == 0 {
		return nil
	}
	return p.commitAndNotify(ctx, func(ctx context.Context, tx *transaction) error {
		records := make([]ranking.Record, len(checked))
		for i, j := range checked {
			if err := tx.unchanged(j.Plan); err != nil {
				return err
			}
			records[i] = j.stored
		}
		return tx.Rankings.SaveChecks(ctx, records)
	})
}

func (j job) changedTo(r *ranking.LeaderboardRanking) bool {
	return j.stored.Version != j.Plan.Version || j.stored.Fingerprint != r.Fingerprint()
}

// newRecord describes a period as this pass has computed it.
func (p *pass) newRecord(of projection.Target, status board.Status) ranking.Record {
	position := p.state.Position()
	return ranking.Record{Board: of.Plan.Slug, Period: of.Period, Status: status, Version: of.Plan.Version, Position: position, Checked: position, CalculatedAt: p.RefreshedAt}
}
