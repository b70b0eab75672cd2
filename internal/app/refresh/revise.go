package refresh

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// Revising names a finalized period to work out again.
type Revising struct {
	Board  board.Slug
	Period string
	// Digest and PrizeTotal, where set, are what the result must have.
	Digest     string
	PrizeTotal *big.Rat
}

// check fails with digest_changed or prize_total_changed.
func (q Revising) check(digest string, total json.Number) error {
	if q.Digest != "" && q.Digest != digest {
		return fault.New(fault.Conflict, "digest_changed", "expectDigest: the standings are no longer those that were previewed; preview them again")
	}
	if q.PrizeTotal == nil {
		return nil
	}
	if exact, _ := new(big.Rat).SetString(string(total)); exact.Cmp(q.PrizeTotal) != 0 {
		return fault.New(fault.Conflict, "prize_total_changed", fmt.Sprintf("expectPrizeTotal: the prizes now add up to %s; preview them again", total))
	}
	return nil
}

// Revised is a finalized period after Revise.
type Revised struct {
	ranking.Record
	// Changed is false when no revision was made, because it would have been the same.
	Changed bool
}

// Revise stores a finalized period as it comes out now, as a new revision, unless
// nothing has changed. note joins the transaction that makes one.
func (s *Service) Revise(ctx context.Context, q Revising, note func(ctx context.Context, tx store.Tables, old, revised ranking.Record) error) (revised Revised, err error) {
	err = s.rework(ctx, q, func(ctx context.Context, p *pass, j job) error {
		r, err := p.computeOne(ctx, j.Target)
		if err != nil {
			return err
		}
		next := ranking.Record{Revision: j.revision, Digest: r.Digest(), PrizeTotal: r.PrizeTotal(j.Plan.Prizes)}
		if err := q.check(next.Digest, next.PrizeTotal); err != nil {
			return err
		}
		checked, err := p.recheck(ctx, j, r, next.Digest)
		if err != nil {
			return err
		}
		if !checked.Outdated {
			revised = Revised{Record: checked}
			if !j.stored.Outdated && !p.mayHaveChanged(j) {
				return nil
			}
			return p.saveChecked(ctx, []job{{Target: j.Target, stored: checked}})
		}
		revised.Changed = true
		revised.Record, err = p.saveEnded(ctx, j, r, func(ctx context.Context, tx store.Tables) error {
			return note(ctx, tx, j.stored, next)
		})
		return err
	})
	return revised, err
}

// rework calls use with the finalized period that q names, once its figures have been pulled.
func (s *Service) rework(ctx context.Context, q Revising, use func(context.Context, *pass, job) error) error {
	return s.runPass(ctx, func(ctx context.Context, p *pass) error {
		j, err := p.periodNamed(ctx, q.Board, q.Period)
		if err != nil {
			return err
		}
		if j.stored.Status != board.Finalized || j.Period.End > p.at {
			return fault.New(fault.Conflict, "period_not_finalized", "period: only one that has ended and is finalized can be revised")
		}
		j.revision = j.stored.Revision + 1
		if err := p.pull(ctx, j.Target); err != nil {
			return err
		}
		return use(ctx, p, j)
	})
}
