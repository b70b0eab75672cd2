package projection_test

import (
	"context"
	"fmt"
	"log/slog"
	"testing"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/admin"
	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// scanned is a database on which something happens before each scan of the log.
type scanned struct {
	*sqlstore.DB
	before func()
}

type scannedLog struct {
	store.Log
	before func()
}

func (db scanned) Tables() store.Tables {
	tables := db.DB.Tables()
	tables.Log = scannedLog{tables.Log, db.before}
	return tables
}

func (l scannedLog) Scan(ctx context.Context, within store.Range, visit func(store.Chunk) error) error {
	l.before()
	return l.Log.Scan(ctx, within, visit)
}

// defineBest defines a daily board of best scores, and returns its open period.
func defineBest(t *testing.T, p *projection.Projector) projection.Target {
	t.Helper()
	_, err := (&admin.Service{Projector: p, Now: now}).Define(t.Context(), "admin", "best", admin.Precondition{}, func(d *board.Definition) error {
		d.Formula, d.Window = board.Best, board.Day
		return nil
	})
	must(t, err)
	plan, err := p.Plan("best")
	must(t, err)
	return projection.Target{Plan: plan, Period: plan.PeriodAt(event.InstantOf(now()))}
}

func TestABuildEndsThoughRetractionsKeepUsingUpItsScores(t *testing.T) {
	const members, scoresEach = 20, 6
	db := newDatabase(t)
	in := start(t, db)
	var scores []string
	for i := range members * scoresEach {
		scores = append(scores, fmt.Sprintf(`{"id":"s%d","type":"score","userId":"m%d","amount":%d}`, i, i/scoresEach, 1+i%scoresEach))
	}
	in.submit(scores...)

	// Before each scan, one more member loses all their scores but the lowest. That stops
	// once the build would have to hold up writes, as these then could not be applied.
	var builder *projection.Projector
	refunded := 0
	builder = projection.New(scanned{db, func() {
		if refunded > projection.CatchUpRounds {
			return
		}
		var retractions []string
		for i := refunded*scoresEach + 1; i < (refunded+1)*scoresEach; i++ {
			retractions = append(retractions, fmt.Sprintf(`{"id":"r%[1]d","type":"retraction","targetId":"s%[1]d"}`, i))
		}
		in.submit(retractions...)
		refunded++
		must(t, builder.Sync(t.Context()))
	}}, now, slog.New(slog.DiscardHandler))
	ctx, stop := context.WithCancel(t.Context())
	builder.OnReady = stop
	admins := &admin.Service{Projector: builder, Now: now}
	builder.Run(ctx, admins.Setup("UTC", ""))
	today := defineBest(t, builder)

	must(t, builder.EnsureLive(t.Context(), today))
	s, err := builder.Snapshot()
	must(t, err)
	built := s.Live(today)
	if built == nil || refunded <= projection.CatchUpRounds {
		t.Fatalf("after %d members' refunds, the board is live: %v", refunded, built != nil)
	}
	for m, e := range built.Top(nil) {
		want := scoresEach * event.One
		if m >= members-refunded {
			want = event.One
		}
		if e.Score != want {
			t.Errorf("line %d is %s=%s, want %s", m+1, e.UserID, e.Score, want)
		}
	}
}
