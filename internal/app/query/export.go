package query

import (
	"context"
	"iter"

	"leaderboard/internal/app/history"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// ExportQuery asks for every entry of a period, or of one part of it.
type ExportQuery struct {
	Target
	Part Part
	// Revision is 0 for the latest.
	Revision int
}

// Export is a period as it stood at one position.
type Export struct {
	Heading
	// Digest is set for the whole of a finalized period.
	Digest  string
	Entries iter.Seq[Entry]
}

// Export returns a period that can be streamed while events go on.
func (s *Service) Export(ctx context.Context, q ExportQuery) (Export, error) {
	if q.Board == "" {
		return Export{}, q.Board.Unknown()
	}
	sel := &selection{Target: q.Target, viewer: Viewer{Trusted: true}, revision: q.Revision, splitBy: q.Part.Of, splitsItself: true}
	views, err := s.snapshot(ctx, sel, s.Projector.Snapshot)
	if err != nil {
		return Export{}, err
	}
	v := &views[0]
	t, digest := v.Ranking.All(), v.Ranking.Stored.Revision.Digest
	if by := q.Part.Of; by != nil {
		if !v.Ranking.IsSplitBy(by) {
			v.Ranking = v.Ranking.SplitBy(by, v.state.Roster().Places)
		}
		t, digest = v.Ranking.PartNamed(by, q.Part.Code), ""
	}
	return Export{v.heading(t), digest, func(yield func(Entry) bool) {
		var batch []ranking.Entry
		for from := 0; from < t.Len(); from += member.Batch {
			batch = v.complete(t, v.Ranking.AppendEntries(batch[:0], t, from, from+member.Batch))
			for i := range batch {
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
	Prizes  board.Prizes
	// Omitted holds the places that the public list leaves out.
	Omitted []int
}

// Current returns every board, enabled or not, in the snapshot that take last returned.
func (s *Service) Current(ctx context.Context, take func() (*projection.Snapshot, error)) ([]Current, error) {
	views, err := s.snapshot(ctx, &selection{viewer: Viewer{Trusted: true}, everyBoard: true}, take)
	boards := make([]Current, len(views))
	for i := range views {
		v := &views[i]
		boards[i] = Current{v.Period, v.plan, v.heading(v.Ranking.All()), v.prizes(), v.omitted(v.Ranking.All())}
	}
	return boards, err
}
