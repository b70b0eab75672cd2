package store

import (
	"context"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Checkpoint is an encoded community.State and where in the log it was taken.
type Checkpoint struct {
	// ID is greater in a checkpoint that began to be stored later.
	ID    int64
	Mark  Mark
	Parts []community.CheckpointPart
}

// Checkpoints holds the latest checkpoint. One is stored, and dropped, a few parts to a
// transaction, so that events never wait long. All methods but Load need the lock.
type Checkpoints interface {
	// Load returns the latest checkpoint whose last part has been added, or the zero Checkpoint.
	Load(ctx context.Context) (Checkpoint, error)
	// Add stores c.Parts[from:to]. With the first, it gives c its ID.
	Add(ctx context.Context, c *Checkpoint, from, to int) error
	// DropBefore drops a few parts of the checkpoints with a lower ID, and reports whether
	// there were any.
	DropBefore(ctx context.Context, id int64) (dropped bool, err error)
	// Erase takes a member out of every checkpoint, whole or not. It drops them all if
	// one cannot be read.
	Erase(ctx context.Context, m member.Number, keepRegions bool) error
	// Discard has Load pass over every checkpoint that is taken before upTo.
	Discard(ctx context.Context, upTo event.Position) error
}
