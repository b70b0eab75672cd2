package refresh

import (
	"context"
	"math"

	"leaderboard/internal/app/project"
	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// scoresPerScan bounds the memory of the periods that are built together.
const scoresPerScan = 4_000_000

// result is a whole period as of a position.
type result struct {
	ranking.Standings
	fingerprint uint64
	position    event.Position
}

func resultOf(r *ranking.LeaderboardRanking, names *member.Names, position event.Position) result {
	return result{r.Standings(names, math.MaxInt), r.Fingerprint(), position}
}

// eachResult works jobs out in order, many to one pass over the log. A period
// that is still live is copied instead.
func eachResult(ctx context.Context, v *project.View, jobs []job, use func(job, result) error) error {
	for len(jobs) > 0 {
		var wants []project.Want
		var copied *result
		_ = v.Hold(func() error {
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
			return nil
		})
		if copied != nil {
			if err := use(jobs[0], *copied); err != nil {
				return err
			}
			jobs = jobs[1:]
			continue
		}
		built, err := v.Build(ctx, wants)
		for i := 0; err == nil && i < len(wants); i++ {
			r := built.Rankings[i]
			built.Rankings[i] = nil
			r.Rank()
			err = use(jobs[i], resultOf(r, built.Names, built.Position))
		}
		if err != nil {
			return err
		}
		jobs = jobs[len(wants):]
	}
	return nil
}

func (p *pass) storeEnded(ctx context.Context) error {
	jobs, err := p.plan(ctx)
	if err != nil {
		return err
	}
	var checked []job
	err = eachResult(ctx, p.view, jobs, func(j job, r result) error {
		switch {
		case j.stored.Status == board.Finalized:
			j.stored.Outdated = r.fingerprint != j.stored.Fingerprint || r.Digest() != j.stored.Digest
		case j.stored.Status != board.Closed || j.revision != 0 || j.changedTo(r):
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
		Position: r.position, Checked: r.position, Count: len(r.Lines), Fingerprint: r.fingerprint, CalculatedAt: p.RefreshedAt,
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
		var b *board.Board
		if err := p.view.Read(func() (err error) { b, err = p.view.Named(slug); return err }); err != nil {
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
		j := job{Want: project.Want{Board: b, Period: period}, stored: stored, revision: stored.Revision + 1}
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
