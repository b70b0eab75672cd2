package store

import (
	"context"
	"strconv"

	"leaderboard/internal/domain/event"
)

const withdrawnCursor = "withdrawn-before"

// Withdraw bars readers from serving the boards as they were before a position,
// at which a member or a board was taken out of view. It needs the lock.
func Withdraw(ctx context.Context, cursors Cursors, before event.Position) error {
	return cursors.Set(ctx, withdrawnCursor, strconv.FormatInt(int64(before), 10))
}

// Withdrawn returns the position last given to Withdraw, or 0.
func Withdrawn(ctx context.Context, cursors Cursors) (event.Position, error) {
	text, err := cursors.Get(ctx, withdrawnCursor)
	position, _ := strconv.ParseInt(text, 10, 64) // 0 when it was never set
	return event.Position(position), err
}
