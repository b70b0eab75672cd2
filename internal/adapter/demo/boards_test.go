package demo_test

import (
	"context"
	"log/slog"
	"sync"
	"testing"
	"time"

	"leaderboard/internal/adapter/demo"
	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/admin"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/testkit"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestStartingAgainKeepsTheUsersEditsToItsBoards(t *testing.T) {
	db, err := sqlstore.OpenSQLite(t.TempDir())
	must(t, err)
	defer db.Close()
	must(t, db.Migrate(t.Context()))
	now := func() time.Time { return time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC) }
	service := &admin.Service{Projector: projection.New(db, now, slog.New(slog.DiscardHandler)), Now: now}
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { service.Projector.Run(ctx, service.Setup("UTC", "")) })
	defer running.Wait()
	defer stop()
	must(t, testkit.Eventually(ctx, time.Minute, "the projector", service.Projector.Ready))
	must(t, demo.DefineBoards(ctx, service))

	edited, err := service.Define(ctx, "root", "clans", admin.Precondition{}, func(d *board.Definition) error {
		d.Bands = []board.Band{{Name: "top half", TopPercent: new(50 * event.One)}}
		return nil
	})
	must(t, err)
	want := admin.VersionOf(&edited.Definition)
	must(t, demo.DefineBoards(ctx, service))
	plan, err := service.Projector.Plan("clans")
	must(t, err)
	if admin.VersionOf(&plan.Definition) != want {
		t.Errorf("the board became %+v", plan.Definition)
	}
}
