package refresh

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"testing"
	"time"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/uptime"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

// duringFetch is a referral service that has no rows, and lets something happen
// before it answers.
type duringFetch func(context.Context) error

func (happen duringFetch) Figures(ctx context.Context, _ board.Slug, _ board.Period) ([]TeamRow, error) {
	return nil, happen(ctx)
}

func TestAPeriodIsFinalizedWithWhatWasLoggedWhileFiguresWereFetched(t *testing.T) {
	db, err := sqlstore.OpenSQLite(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if err := db.Migrate(t.Context()); err != nil {
		t.Fatal(err)
	}
	appending := func(entries ...event.Event) projection.Decision {
		return func(context.Context, store.Tables, *projection.Snapshot) ([]event.Event, error) { return entries, nil }
	}
	pulled, own := board.Default(board.Weekly, "UTC"), board.Default(board.Daily, "UTC")
	pulled.Source, own.Formula = board.ReferralService, board.Sum
	definePulled, _ := community.Defining(board.Weekly, pulled)
	defineOwn, _ := community.Defining(board.Daily, own)
	definePulled.At, defineOwn.At = noonOn(10), noonOn(10)

	tables, now, log := db.Tables(), noonOn(11).Time, slog.New(slog.DiscardHandler)
	projector := projection.New(db, now, log)
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() { projector.Run(ctx, appending(definePulled, defineOwn)) })
	for projector.Ready() != nil && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
	service := &Service{
		Projector: projector, Rankings: tables.Rankings, Log: tables.Log, Cursors: tables.Cursors, Leases: tables.Leases,
		Uptime: &uptime.Meter{Clock: uptime.NewClock(now, func() time.Duration { return 0 }), Spans: tables.Uptime, Ready: projector.Ready},
		Now:    now, Logger: log, Observe: func(time.Duration, error) {},
		Figures: duringFetch(func(ctx context.Context) error {
			_, err := projector.Commit(ctx, appending(plantingOn(10)))
			return err
		}),
	}
	_, refreshErr := service.Refresh(ctx)
	record, _, err := tables.Rankings.Record(ctx, board.Daily, "2026-03-10")
	if err := errors.Join(refreshErr, err); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(record.Status, " ", record.Count); got != "FINALIZED 1" {
		t.Errorf("the period's status and count are %q, and it should be finalized with its one member", got)
	}
}
