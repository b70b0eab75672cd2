package virtual

import (
	"context"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/fault"
)

// ErrNotFound says that no account has an ID.
var ErrNotFound = fault.New(fault.NotFound, "account_not_found", "id: names no virtual account")

// Repository stores accounts. Changes run in the caller's locked transaction.
type Repository interface {
	// List returns a page of the accounts, by ID, and how many there are.
	List(ctx context.Context, offset, limit int) ([]VirtualAccount, int, error)
	// Active returns the first active accounts of a type, by ID.
	Active(ctx context.Context, of Type, limit int) ([]VirtualAccount, error)
	// Find fails with ErrNotFound.
	Find(ctx context.Context, id ID) (VirtualAccount, error)
	// Add stores an account, and returns it with an ID never used before.
	Add(ctx context.Context, account VirtualAccount) (VirtualAccount, error)
	// Update applies change to the stored account, and saves and returns it. It
	// fails with ErrNotFound, or with change's error, which saves nothing.
	Update(ctx context.Context, id ID, change func(*VirtualAccount) error) (VirtualAccount, error)
	// Delete fails with ErrNotFound.
	Delete(ctx context.Context, id ID) error
}

// Shown returns, for each built-in board, the accounts merged into it, by ID.
func Shown(ctx context.Context, accounts Repository, config board.LeaderboardConfig) (map[board.Slug][]VirtualAccount, error) {
	shown := map[board.Slug][]VirtualAccount{}
	if !config.VirtualRankingEnabled {
		return shown, nil
	}
	first, err := accounts.Active(ctx, Ranking, config.VirtualAccountCount)
	for _, a := range first {
		for _, slug := range board.BuiltIn {
			if slices.Contains(a.Boards, slug) {
				shown[slug] = append(shown[slug], a)
			}
		}
	}
	return shown, err
}
