package projection_test

import (
	"context"
	"fmt"
	"testing"

	"leaderboard/internal/app/admin"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

func TestAnInstallHoldsTwoThousandBoardsAndNoMore(t *testing.T) {
	in := start(t, newDatabase(t))
	var definitions []event.Event
	for n := len(board.BuiltIn); n < 1999; n++ {
		entry, err := community.Defining(board.Slug(fmt.Sprint("b", n)), board.Default(board.Daily, "UTC"), nil)
		must(t, err)
		definitions = append(definitions, entry)
	}
	_, err := in.Commit(t.Context(), func(context.Context, store.Tables, *projection.Snapshot) ([]event.Event, error) {
		return definitions, nil
	})
	must(t, err)
	define := func(slug board.Slug) error {
		_, err := (&admin.Service{Projector: in.Projector, Now: now}).Define(t.Context(), "admin", slug, admin.Precondition{}, func(d *board.Definition) error {
			d.Formula, d.Window = board.Sum, board.Day
			return nil
		})
		return err
	}
	must(t, define("last"))
	if refusal := fault.From(define("one-more")); refusal == nil || refusal.Code != "too_many_boards" {
		t.Errorf("board 2,001 got %v", refusal)
	}
	must(t, define("last"))
}
