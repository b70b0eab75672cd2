package history

import (
	"context"

	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// Revisions loads the whole of a stored period, through whatever caches and
// replicas there are. It returns the revision that the record describes, or a
// later computation of it.
type Revisions interface {
	Load(ctx context.Context, record ranking.Record) (ranking.Revision, error)
}

// Database reads revisions from the database. With a replica it asks that first,
// and the primary when the replica is behind or away.
type Database struct{ Primary, Replica ranking.Reader }

// Load implements Revisions.
func (s Database) Load(ctx context.Context, record ranking.Record) (ranking.Revision, error) {
	if s.Replica != nil {
		revision, found, err := s.Replica.Revision(ctx, record.Board, record.Period.Key, record.Revision)
		if err == nil && found && revision.Position == record.Position {
			return revision, nil
		}
	}
	revision, found, err := s.Primary.Revision(ctx, record.Board, record.Period.Key, record.Revision)
	if err == nil && !found {
		err = fault.New(fault.Unavailable, "period_changed", "the period was being stored anew; try again")
	}
	return revision, err
}
