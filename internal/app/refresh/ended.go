package refresh

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

func (p *pass) storeEnded(ctx context.Context) error {
	jobs, err := p.plan(ctx)
	if err != nil {
		return err
	}
	var checked []job
	err = eachResult(ctx, p.view, jobs, func(j job, r result) error {
		switch {
		case j.stored.Status == board.Finalized:
			// The digest covers all but a team board's further figures.
			j.stored.Outdated = r.IsTeam && r.fingerprint != j.stored.Fingerprint || r.Digest() != j.stored.Digest
		case j.stored.Status != board.Closed || j.revision != 0 || j.changedTo(r) || j.stored.UnrankedFingerprint != r.UnrankedFingerprint():
			_, err := p.saveEnded(ctx, j, r, nil)
			return err
		}
		j.stored.Checked = r.position
		checked = append(checked, j)
		return nil
	})
	if err != nil || len(checked) == 0 {
		return err
	}
	return p.commit(ctx, func(ctx context.Context, tx store.Tables) error {
		for _, j := range checked {
			if err := p.unchanged(j.Board); err != nil {
				return err
			}
			if err := tx.Rankings.SaveRecord(ctx, j.stored); err != nil {
				return err
			}
		}
		return nil
	})
}

func (j job) changedTo(r result) bool {
	return j.stored.Version != j.Board.Version || j.stored.Fingerprint != r.fingerprint
}

// saveEnded stores the whole of an ended period. also, if set, joins the transaction.
func (p *pass) saveEnded(ctx context.Context, j job, r result, also func(context.Context, store.Tables) error) (ranking.Record, error) {
	var top []ranking.Row
	if j.stored.Version == j.Board.Version {
		var err error
		if top, err = p.db.Tables().Rankings.Top(ctx, j.Board.Slug, j.Period.Key); err != nil {
			return ranking.Record{}, err
		}
	}
	changed := j.changedTo(r)
	if changed {
		top = r.Top(ranking.NewBaseline(top))
	}
	about := publish.About{Board: j.Board, Record: ranking.Record{
		Board: j.Board.Slug, Period: j.Period, Status: board.Closed, Revision: j.revision, Version: j.Board.Version,
		Position: r.position, Checked: r.position, Count: len(r.Lines), Fingerprint: r.fingerprint, UnrankedFingerprint: r.UnrankedFingerprint(),
		CalculatedAt: p.RefreshedAt,
	}}
	var events []store.Published
	if j.revision != 0 {
		about.Record.Status, about.Record.Digest = board.Finalized, r.Digest()
		events = append(events, about.Settled())
	}
	if changed && j.revision <= 1 && j.Board.Publishes(j.Period) && j.stored.Count+len(r.Lines) > 0 {
		events = append([]store.Published{about.Refreshed(top)}, events...)
	}
	revision := r.Revision(about.Record, top)

	// Instances hear of a closed period with the end of the refresh, which spares
	// them hundreds of notices when history is filled in.
	commit := p.commitQuietly
	if j.revision != 0 {
		commit = p.commit
	}
	err := commit(ctx, func(ctx context.Context, tx store.Tables) error {
		err := p.unchanged(j.Board)
		if err == nil {
			err = p.savePeriod(ctx, tx, about.Record, revision, top, changed)
		}
		if err == nil && also != nil {
			err = also(ctx, tx)
		}
		if err != nil {
			return err
		}
		return tx.Outbox.Add(ctx, events)
	})
	if err == nil {
		p.Stored++
		p.Finalized += min(j.revision, 1)
	}
	return about.Record, err
}

func (p *pass) savePeriod(ctx context.Context, tx store.Tables, record ranking.Record, revision ranking.Revision, top []ranking.Row, withTop bool) error {
	if err := tx.Rankings.SaveRecord(ctx, record); err != nil {
		return err
	}
	if err := tx.Rankings.SaveRevision(ctx, record, revision); err != nil || !withTop {
		return err
	}
	return p.saveTop(ctx, tx, record, top)
}

// Revise works a finalized period out again, as a new revision. note joins the
// transaction.
func (s *Service) Revise(ctx context.Context, slug board.Slug, key string, note func(context.Context, store.Tables) error) (revised ranking.Record, err error) {
	err = s.inTurn(ctx, func(ctx context.Context, p *pass) error {
		b, err := p.view.CurrentBoard(slug)
		if err != nil {
			return err
		}
		period, err := b.Resolve(key, p.at)
		if err != nil {
			return err
		}
		stored, _, err := s.db.Tables().Rankings.Record(ctx, slug, period.Key)
		if err != nil {
			return err
		}
		if stored.Status != board.Finalized || period.End > p.at {
			return fault.New(fault.Conflict, "period_not_finalized", "period: only one that has ended and is finalized can be revised")
		}
		j := job{Want: projection.Want{Board: b, Period: period}, stored: stored, revision: stored.Revision + 1}
		if err := p.pull(ctx, j.Want); err != nil {
			return err
		}
		return eachResult(ctx, p.view, []job{j}, func(j job, r result) (err error) {
			revised, err = p.saveEnded(ctx, j, r, note)
			return err
		})
	})
	return revised, err
}
