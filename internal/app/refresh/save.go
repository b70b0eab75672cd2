package refresh

import (
	"context"
	"slices"

	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

// endedChange is an ended period that is ready to be stored, with the events to publish.
type endedChange struct {
	job
	prepared *ranking.LeaderboardRanking
	events   []store.Published
	// keepsRows says that most of its rows are stored already, but for their ranks.
	keepsRows bool
}

// prepareEnded does the slow part of storing r, which needs no lock.
func (p *pass) prepareEnded(ctx context.Context, j job, r *ranking.LeaderboardRanking) (_ endedChange, err error) {
	var before ranking.Baseline
	if j.stored.Version == j.Plan.Version {
		before, err = p.Rankings.Baseline(ctx, j.Plan.Slug, j.Period.Key)
		if err != nil {
			return endedChange{}, err
		}
	}
	record, top := p.newRecord(j.Target, board.Closed), r.Top
	if !j.changedTo(r) {
		top = r.TopAgain
	}
	if j.revision != 0 {
		record.Status, record.Revision, record.Prizes = board.Finalized, j.revision, j.Plan.Prizes
	}
	prepared := r.PrepareSave(record, top(before))
	return j.changeTo(prepared), p.readyToSave(ctx, prepared)
}

// readyToSave does what is left of the slow work on a prepared ranking.
func (p *pass) readyToSave(ctx context.Context, prepared *ranking.LeaderboardRanking) error {
	if err := p.countLikes(ctx, prepared); err != nil {
		return err
	}
	return p.Rankings.Upload(ctx, &prepared.Stored.Revision)
}

func (j job) changeTo(prepared *ranking.LeaderboardRanking) endedChange {
	change, subject := endedChange{job: j, prepared: prepared}, publish.Subject{Board: j.Plan.Board, Record: prepared.Stored.Record}
	if j.changedTo(prepared) && j.revision <= 1 && j.Plan.Publishes(j.Period) && j.stored.Count+subject.Record.Count > 0 {
		change.events = append(change.events, subject.Refreshed(prepared.Stored.Top))
	}
	if j.revision != 0 {
		change.events = append(change.events, subject.Settled())
	}
	return change
}

// saveEnded stores the whole of an ended period. also joins the transaction.
func (p *pass) saveEnded(ctx context.Context, j job, r *ranking.LeaderboardRanking, also func(context.Context, store.Tables) error) (ranking.Record, error) {
	change, err := p.prepareEnded(ctx, j, r)
	if err != nil {
		return ranking.Record{}, err
	}
	return change.prepared.Stored.Record, p.commitEnded(ctx, []endedChange{change}, also)
}

// commitEnded stores periods in one transaction, which also joins if it is set.
func (p *pass) commitEnded(ctx context.Context, changes []endedChange, also func(context.Context, store.Tables) error) error {
	for _, change := range changes {
		if !change.keepsRows {
			continue
		}
		if _, err := p.Rankings.KeepRows(ctx, &change.prepared.Stored); err != nil {
			return err
		}
	}
	// Instances hear of a closed period with the end of the refresh, which spares
	// them hundreds of notices when history is filled in.
	commit := p.commit
	if slices.ContainsFunc(changes, func(c endedChange) bool { return c.revision != 0 }) {
		commit = p.commitAndNotify
	}
	err := commit(ctx, func(ctx context.Context, tx *transaction) error {
		if also != nil {
			if err := also(ctx, tx.Tables); err != nil {
				return err
			}
		}
		for _, change := range changes {
			if err := tx.unchanged(change.Plan); err != nil {
				return err
			}
			if err := tx.save(ctx, change.prepared, change.events...); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, change := range changes {
		p.Stored++
		p.Finalized += min(change.revision, 1)
	}
	return nil
}

// rows estimates the work of storing a change, as a number of top rows.
func (c endedChange) rows() int {
	const perPeriod, bytesPerRow = 200, 500
	return perPeriod + len(c.prepared.Stored.Top) + len(c.prepared.Stored.Revision.Data)/bytesPerRow
}

// endedBatch gathers small periods into one commit, which runs while the next are prepared.
type endedBatch struct {
	pass    *pass
	changes []endedChange
	rows    int
	// committing runs one commit at a time.
	committing supervise.Group
	// kept lists the periods whose standings stay as they are.
	kept []job
}

func (b *endedBatch) keep(j job) {
	j.stored.Checked = b.pass.state.Position()
	b.kept = append(b.kept, j)
}

func (b *endedBatch) add(ctx context.Context, change endedChange) error {
	if b.rows+change.rows() > rowsPerCommit {
		if err := b.flush(ctx); err != nil {
			return err
		}
	}
	b.changes, b.rows = append(b.changes, change), b.rows+change.rows()
	if b.rows > rowsPerCommit {
		return b.flush(ctx)
	}
	return nil
}

// flush starts to commit the changes, once those before them are committed.
func (b *endedBatch) flush(ctx context.Context) error {
	changes := b.changes
	b.changes, b.rows = nil, 0
	err := b.committing.Wait()
	if err == nil && len(changes) > 0 {
		b.committing.Go(func() error { return b.pass.commitEnded(ctx, changes, nil) })
	}
	return err
}
