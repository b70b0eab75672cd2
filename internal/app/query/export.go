package query

import (
	"context"
	"iter"

	"leaderboard/internal/app/history"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/ranking"
)

// Export is a whole period as it stood at one position.
type Export struct {
	Heading
	// Digest is set for a finalized period.
	Digest  string
	Entries iter.Seq[Entry]
}

// Export returns a period that can be streamed while events go on. revision 0 is
// the latest.
func (s *Service) Export(ctx context.Context, target Target, revision int) (Export, error) {
	if target.Board == "" {
		return Export{}, target.Board.Unknown()
	}
	views, err := s.snapshot(ctx, &selection{Target: target, viewer: Viewer{Trusted: true}, revision: revision}, s.Projector.Snapshot)
	if err != nil {
		return Export{}, err
	}
	v := &views[0]
	return Export{v.heading(v.Ranking.All()), v.Ranking.Stored.Revision.Digest, func(yield func(Entry) bool) {
		for batch := range v.Ranking.Batches() {
			for i := range v.complete(v.Ranking.All(), batch) {
				if !yield(v.presenter.Entry(&batch[i])) {
					return
				}
			}
		}
	}}, nil
}

// Current is a board in its current period, as a copy of it needs to know it.
type Current struct {
	history.Period
	Plan    *ranking.Plan
	Heading Heading
	// Omitted holds the places that the public list leaves out.
	Omitted []int
}

// Current returns every board, enabled or not, in the snapshot that take last returned.
func (s *Service) Current(ctx context.Context, take func() (*projection.Snapshot, error)) ([]Current, error) {
	views, err := s.snapshot(ctx, &selection{viewer: Viewer{Trusted: true}, everyBoard: true}, take)
	boards := make([]Current, len(views))
	for i := range views {
		v := &views[i]
		boards[i] = Current{v.Period, v.plan, v.heading(v.Ranking.All()), v.omitted(v.Ranking.All())}
	}
	return boards, err
}
