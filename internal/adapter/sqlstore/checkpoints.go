package sqlstore

import (
	"context"
	"errors"
	"math/rand/v2"
	"strconv"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// checkpointFloor names the cursor below which no checkpoint may be saved.
const checkpointFloor = "checkpoint-floor"

var errCheckpointBarred = errors.New("the checkpoint is from before an erasure or a rebuild")

type checkpoints struct{ session }

// SaveCheckpoint implements store.Database. It takes the lock only at the end,
// so that writing a large checkpoint does not hold up events.
func (db *DB) SaveCheckpoint(ctx context.Context, checkpoint store.Checkpoint) error {
	id, mark, parts := rand.Int64(), checkpoint.Mark, checkpoint.Parts
	err := db.transact(ctx, func(s session, lock func() error) error {
		for i, part := range parts {
			err := s.exec(ctx, `INSERT INTO checkpoint_parts (checkpoint, part, parts, log_position, stamp, body) VALUES ($1, $2, $3, $4, $5, $6)`,
				id, i, len(parts), int64(mark.Position), mark.Stamp, part)
			if err != nil {
				return err
			}
		}
		if err := lock(); err != nil {
			return err
		}
		floor, err := store.PositionAt(ctx, cursors{s}, checkpointFloor)
		if err != nil {
			return err
		}
		if mark.Position < floor {
			return errCheckpointBarred
		}
		return s.exec(ctx, `DELETE FROM checkpoint_parts WHERE checkpoint <> $1`, id)
	})
	if errors.Is(err, errCheckpointBarred) {
		return nil
	}
	return err
}

func (c checkpoints) Load(ctx context.Context) (store.Checkpoint, error) {
	type part struct {
		mark  store.Mark
		count int
		body  []byte
	}
	parts, err := all(ctx, c.forLargeRead(), func(p *part) []any { return []any{&p.mark.Position, &p.mark.Stamp, &p.count, &p.body} },
		`SELECT log_position, stamp, parts, body FROM checkpoint_parts ORDER BY checkpoint, part`)
	if err != nil || len(parts) == 0 {
		return store.Checkpoint{}, err
	}
	if len(parts) != parts[0].count {
		return store.Checkpoint{}, pack.ErrDamaged
	}
	checkpoint := store.Checkpoint{Mark: parts[0].mark}
	for _, p := range parts {
		checkpoint.Parts = append(checkpoint.Parts, p.body)
	}
	return checkpoint, nil
}

func (c checkpoints) Discard(ctx context.Context, upTo event.Position) error {
	if err := c.exec(ctx, `DELETE FROM checkpoint_parts`); err != nil {
		return err
	}
	return cursors(c).Set(ctx, checkpointFloor, strconv.FormatInt(int64(upTo), 10))
}
