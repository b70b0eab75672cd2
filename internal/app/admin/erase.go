package admin

import (
	"context"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/erasure"
	"leaderboard/internal/domain/event"
)

// eraseProfiles blanks a member's profiles in the log, in stored rankings and in
// rejected messages.
func eraseProfiles(ctx context.Context, tx store.Tables, id event.MemberID) error {
	policy := erasure.Policy{Erased: func(named event.MemberID) bool { return named == id }}
	remove := func(events []event.Event) { policy.Cards = append(policy.Cards, erasure.RemoveProfiles(events, id)...) }
	if err := tx.Profiles.RewriteLog(ctx, id, remove); err != nil {
		return err
	}
	// A digest would let a guess at the nickname be checked.
	if err := tx.Profiles.Unindex(ctx, id); err != nil {
		return err
	}
	if err := tx.Profiles.ClearRankings(ctx, id); err != nil {
		return err
	}
	return tx.Rejected.Rewrite(ctx, policy.Blank)
}
