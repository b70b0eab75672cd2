package refresh

import (
	"cmp"
	"context"
	"errors"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Rebuilt says what a rebuild did.
type Rebuilt struct {
	Position event.Position `json:"position"`
	Repaired int            `json:"periodsRepaired"`
}

// Rebuild writes again each stored period that differs from the log, and then
// has every instance replay the log and swap the result in. It returns when
// this instance has. note joins the transaction that asks for it.
func (s *Service) Rebuild(ctx context.Context, note func(context.Context, store.Tables) error) (rebuilt Rebuilt, err error) {
	err = s.inTurn(ctx, func(ctx context.Context, p *pass) error {
		claims, err := p.storedClaims(ctx)
		if err != nil {
			return err
		}
		err = p.recompute(ctx, claims, func(c claim, r result) error {
			err := p.compare(ctx, c, r)
			if _, differs := errors.AsType[difference](err); !differs {
				return err
			}
			rebuilt.Repaired++
			return p.repair(ctx, c, r)
		})
		if err != nil {
			return err
		}
		return p.append(ctx, func(ctx context.Context, tx store.Tables) ([]event.Event, error) {
			rebuilt.Position = p.view.Position + 1
			return []event.Event{{Kind: event.RebuildAsked, At: p.at}}, errors.Join(tx.Checkpoints.Discard(ctx, rebuilt.Position), note(ctx, tx))
		})
	})
	if err != nil {
		return rebuilt, err
	}
	return rebuilt, s.projector.AwaitRebuild(ctx, rebuilt.Position)
}

// repair restores a stored period. Final standings are restored only to what was
// published; if the log no longer gives that, they are marked outdated instead.
func (p *pass) repair(ctx context.Context, c claim, r result) error {
	record, rankings := c.record, p.db.Tables().Rankings
	revision, _, err := rankings.Revision(ctx, record.Board, record.Period.Key, record.Revision)
	before, topErr := rankings.Top(ctx, record.Board, record.Period.Key)
	if err := cmp.Or(topErr, err); errors.Is(err, store.ErrUnreachable) {
		return err
	}
	top, earlier := r.Top(nil), ranking.NewBaseline(before)
	for i := range top {
		top[i].PreviousRank = earlier[top[i].UserID].PreviousRank
	}
	return p.commit(ctx, func(ctx context.Context, tx store.Tables) error {
		if record.Status == board.Finalized {
			if digest := r.Digest(); digest == record.Digest || digest == revision.Digest {
				record.Digest = digest
			} else {
				record.Outdated = true
				return tx.Rankings.SaveRecord(ctx, record)
			}
		}
		record.Count, record.Fingerprint, record.UnrankedFingerprint = len(r.Lines), r.fingerprint, r.UnrankedFingerprint()
		if record.Status == board.Open {
			return errors.Join(tx.Rankings.SaveRecord(ctx, record), p.saveTop(ctx, tx, record, top))
		}
		return p.savePeriod(ctx, tx, record, r.Revision(record, top), top, true)
	})
}
