package query

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
)

// Current is a board in its current period, as a copy of it needs to know it.
type Current struct {
	projection.Past
	Board   *board.Board
	Heading Heading
	// Omitted holds the places that the public list leaves out.
	Omitted []int
}

// Current calls use with every board, enabled or not, while writes are held.
func (s *Service) Current(ctx context.Context, use func(*projection.View, []Current)) error {
	return s.read(ctx, reading{trusted: true, long: true}, func(v *projection.View, sheets []sheet) error {
		boards := make([]Current, len(sheets))
		for i := range sheets {
			of := &sheets[i]
			boards[i] = Current{of.Past, of.board, of.heading(of.All()), of.omitted(of.All())}
		}
		use(v, boards)
		return nil
	})
}
