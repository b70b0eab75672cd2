package refresh

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
)

// duringFetch is a referral service that has no rows, and lets something happen
// before it answers.
type duringFetch func(context.Context) error

func (happen duringFetch) Figures(ctx context.Context, _ board.Slug, _ board.Period) ([]TeamRow, error) {
	return nil, happen(ctx)
}

func TestAPeriodIsFinalizedWithWhatWasLoggedWhileFiguresWereFetched(t *testing.T) {
	pulled, own := board.Default(board.Weekly, "UTC"), board.Default(board.Daily, "UTC")
	pulled.Source, own.Formula = board.ReferralService, board.Sum
	definePulled, _ := community.Defining(board.Weekly, pulled, nil)
	defineOwn, _ := community.Defining(board.Daily, own, nil)
	definePulled.At, defineOwn.At = noonOn(10), noonOn(10)

	ctx, service := t.Context(), startService(t, definePulled, defineOwn)
	service.Figures = duringFetch(func(ctx context.Context) error {
		_, err := service.Projector.Commit(ctx, appending(plantingOn(10)))
		return err
	})
	_, refreshErr := service.Refresh(ctx)
	record, _, err := service.Rankings.Record(ctx, board.Daily, "2026-03-10")
	if err := errors.Join(refreshErr, err); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(record.Status, " ", record.Count); got != "FINALIZED 1" {
		t.Errorf("the period's status and count are %q, and it should be finalized with its one member", got)
	}
}
