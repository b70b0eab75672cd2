package query

import (
	"context"
	"encoding/json"
	"iter"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// Awards is what one revision of a finalized period pays. Heading.Total counts its
// payments, on every page.
type Awards struct {
	Heading
	// IsSplit says that payments may have keys.
	IsSplit    bool
	Digest     string
	PrizeTotal json.Number
	// Pending is as in a StoredPeriod.
	Pending  ranking.Causes
	Payments iter.Seq[Payment]
}

// Payment names the one who is paid.
type Payment struct {
	ranking.Payment
	Nickname string
}

// Awards returns a page of a revision's winners, best first, followed by those who
// won only in the revision before. revision 0 is the latest. It fails with
// period_not_finalized.
//
// People pay from it, so it first catches up with other instances: a revision that has
// been replaced would have its changes paid twice.
func (s *Service) Awards(ctx context.Context, target Target, revision int, page store.Page) (Awards, error) {
	if err := s.Projector.Sync(ctx); err != nil {
		return Awards{}, err
	}
	v, before, err := s.revisionAndPrevious(ctx, target, revision)
	if err != nil {
		return Awards{}, err
	}
	payments := v.Ranking.Payments(before)
	awards := Awards{Heading: v.headingOf(v.Ranking.IsTeam, len(payments.List)), Digest: v.Ranking.Stored.Revision.Digest, PrizeTotal: payments.PrizeTotal}
	awards.IsSplit = v.Ranking.Layout.IsSplit() || before.Ranking != nil && before.Ranking.Layout.IsSplit()
	awards.Payments = func(yield func(Payment) bool) {
		rest := payments.List[min(page.Offset, len(payments.List)):]
		for _, p := range rest[:min(page.Limit, len(rest))] {
			if !yield(Payment{p, v.nicknameOf(&p, before)}) {
				return
			}
		}
	}
	record, _, err := s.Stored.Record(ctx, target.Board, v.Key)
	awards.Pending = pendingCauses(v.state, record)
	return awards, err
}

func (v *periodView) nicknameOf(p *ranking.Payment, before ranking.Result) string {
	if p.Member != 0 {
		return v.state.Card(p.Member).Nickname
	}
	rankedIn := v.Ranking
	if p.Rank == 0 {
		rankedIn = before.Ranking
	}
	return v.state.Group(rankedIn.Layout.Entrant.Kind(), string(p.UserID)).Name.In()
}

func (s *Service) revisionAndPrevious(ctx context.Context, target Target, revision int) (v *periodView, previous ranking.Result, err error) {
	load := func(target Target, revision int) (*periodView, error) {
		views, err := s.snapshot(ctx, &selection{Target: target, viewer: Viewer{Trusted: true}, allKeys: true, revision: revision}, s.Projector.Snapshot)
		if err != nil {
			return nil, err
		}
		return &views[0], nil
	}
	if target.Board == "" {
		return nil, previous, target.Board.Unknown()
	}
	v, err = load(target, revision)
	switch {
	case err != nil:
		return nil, previous, err
	case v.Status != board.Finalized:
		return nil, previous, fault.New(fault.Conflict, "period_not_finalized", "period: only one that is finalized has awards")
	case v.Revision == 1:
		return v, previous, nil
	}
	target.Period = v.Key
	before, err := load(target, v.Revision-1)
	if err != nil {
		return nil, previous, err
	}
	if before.state.Epoch != v.state.Epoch || before.plan.Created != v.plan.Created {
		return nil, previous, fault.New(fault.Unavailable, "period_changed", "the board was being read anew; try again")
	}
	v.state = before.state // the later one, which knows the members of both
	return v, before.Ranking.Final(), nil
}
