package refresh

import (
	"context"
	"errors"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// Rebuilt says what a rebuild did.
type Rebuilt struct {
	Position event.Position
	Repaired int
}

// Rebuild writes again each stored period that differs from the log, and then
// has every instance replay the log and swap the result in. It returns when
// this instance has, which goes on from the replay that it compared with. note
// joins the transaction that asks for it.
func (s *Service) Rebuild(ctx context.Context, note func(context.Context, store.Tables) error) (rebuilt Rebuilt, err error) {
	withdraw := func() {}
	defer func() { withdraw() }()
	err = s.runPass(ctx, func(ctx context.Context, p *pass) error {
		withdraw()
		v, err := p.newVerification(ctx)
		if err != nil {
			return err
		}
		if err := v.compareStored(ctx); err != nil {
			return err
		}
		repaired, err := v.repairAll(ctx)
		rebuilt.Repaired += repaired
		if err != nil {
			return err
		}
		withdraw = v.replay.Offer()
		return p.commit(ctx, func(ctx context.Context, tx *transaction) error {
			rebuilt.Position, tx.entries = tx.now.Position()+1, []event.Event{{Kind: event.RebuildAsked, At: p.at}}
			return errors.Join(tx.Checkpoints.Discard(ctx, rebuilt.Position), note(ctx, tx.Tables))
		})
	})
	if err != nil {
		return rebuilt, err
	}
	return rebuilt, s.Projector.AwaitRebuild(ctx, rebuilt.Position)
}

// repairAll works out the periods that differ in a second replay, since what is wrong
// with one is known only when the first has ended.
func (v *verification) repairAll(ctx context.Context) (repaired int, err error) {
	var repairs []recomputation
	for _, period := range v.periods {
		if period.firstDifference() != "" {
			repair := func(ctx context.Context, _ *projection.Snapshot, w *ranking.Writer) (string, error) {
				err := v.repair(ctx, period, w)
				if errors.Is(err, ranking.ErrFinal) {
					return period.firstDifference(), nil
				}
				return "", err
			}
			repairs = append(repairs, recomputation{period, period.Position, repair, new(string)})
		}
	}
	repairing := steps{}
	repairing.recompute(v.Log, repairs)
	if err := repairing.run(ctx, v.Projector.Replay()); err != nil {
		return 0, err
	}
	for _, r := range repairs {
		if *r.difference == "" {
			repaired++
		} else {
			v.Logger.ErrorContext(ctx, "cannot repair a stored period", "difference", r.period.firstDifference())
		}
	}
	return repaired, nil
}

// repair restores a stored period. Final standings are restored only to what was
// published; if the log no longer gives that, they are marked outdated instead, and an
// earlier revision fails with ranking.ErrFinal.
func (v *verification) repair(ctx context.Context, period *storedPeriod, w *ranking.Writer) error {
	r, err := v.rankWhole(ctx, period, w)
	if err != nil {
		return err
	}
	top, err := v.repairedTop(ctx, period, r)
	if err != nil {
		return err
	}
	record := period.Record
	if record.Status == board.Finalized {
		record.Prizes = r.Plan.Prizes
	}
	if v.knowsPreviousRanks(period) && period.earlier == nil {
		record.PreviousPosition = 0
	}
	r = r.PrepareSave(record, top)
	if err := v.readyToSave(ctx, r); err != nil {
		return err
	}
	return v.commitAndNotify(ctx, func(ctx context.Context, tx *transaction) error {
		if err := tx.unchanged(period.plan); err != nil {
			return err
		}
		tx.attachProfiles(r)
		err := tx.Rankings.Repair(ctx, r)
		if !errors.Is(err, ranking.ErrFinal) || period.superseded {
			return err
		}
		record.Outdated = true
		return tx.Rankings.SaveRecord(ctx, record)
	})
}

// repairedTop takes previous ranks from the log, else from a sound revision, else from
// what can be read of the rows.
func (v *verification) repairedTop(ctx context.Context, period *storedPeriod, r *ranking.LeaderboardRanking) ([]ranking.Entry, error) {
	if v.knowsPreviousRanks(period) {
		return r.Top(period.earlier), nil
	}
	whole, err := v.Rankings.Find(ctx, period.Record, v.state.Directory())
	switch {
	case err == nil && period.inRevision().compareWhole(whole, r) == "":
		return r.TopAgain(ranking.NewBaseline(whole.Stored.Top)), nil
	case err != nil && !errors.Is(err, pack.ErrDamaged):
		return nil, err
	case period.superseded:
		return r.Top(nil), nil
	}
	rows, err := v.Rankings.Baseline(ctx, period.Board, period.Period.Key)
	if errors.Is(err, store.ErrUnreachable) {
		return nil, err
	}
	return r.TopAgain(rows), nil
}
