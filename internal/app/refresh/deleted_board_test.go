package refresh

import (
	"context"
	"errors"
	"sync"
	"testing"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// beforeReads is the stored rankings, and lets something happen before rows or a whole
// revision are read.
type beforeReads struct {
	ranking.Repository
	top, find func()
}

func (b beforeReads) Top(ctx context.Context, slug board.Slug, key string) ([]ranking.Entry, error) {
	b.top()
	return b.Repository.Top(ctx, slug, key)
}

func (b beforeReads) Find(ctx context.Context, record ranking.Record, members *member.Directory) (*ranking.LeaderboardRanking, error) {
	b.find()
	return b.Repository.Find(ctx, record, members)
}

// withBoardToDelete has the board "laps", whose 10th is closed. The function deletes it
// once, and with createAgain then gives its slug to a new board.
func withBoardToDelete(t *testing.T, createAgain bool) (*Service, func()) {
	t.Helper()
	laps := board.Default(board.Daily, "UTC")
	laps.Formula, laps.Hold = board.Sum, true
	define, _ := community.Defining("laps", laps, nil)
	define.At = noonOn(10)
	service := startService(t, define, plantingOn(10))
	if outcome, err := service.Refresh(t.Context()); err != nil || outcome.Stored != 2 {
		t.Fatalf("the refresh gave %+v, %v", outcome, err)
	}
	entries := []event.Event{{Kind: event.BoardDeleted, Board: "laps", At: noonOn(11)}}
	if createAgain {
		define.At = noonOn(11)
		entries = append(entries, define)
	}
	return service, sync.OnceFunc(func() {
		_, err := service.Projector.Commit(t.Context(), func(ctx context.Context, tx store.Tables, _ *projection.Snapshot) ([]event.Event, error) {
			return entries, tx.Rankings.Delete(ctx, "laps", "")
		})
		if err != nil {
			t.Error(err)
		}
	})
}

func TestVerifyPassesOverABoardThatIsDeletedMeanwhile(t *testing.T) {
	for _, createAgain := range []bool{false, true} {
		service, deleteBoard := withBoardToDelete(t, createAgain)
		service.Rankings = beforeReads{service.Rankings, deleteBoard, func() {}}
		if verdict, err := service.Verify(t.Context()); err != nil || !verdict.OK || verdict.Periods != 0 {
			t.Errorf("with createAgain %v, verify gave %+v, %v", createAgain, verdict, err)
		}
	}
}

func TestRebuildDoesNotBringBackABoardThatIsDeletedMeanwhile(t *testing.T) {
	for _, createAgain := range []bool{false, true} {
		service, deleteBoard := withBoardToDelete(t, createAgain)
		ctx, stored := t.Context(), service.Rankings
		damaged, _, err := stored.Record(ctx, "laps", "2026-03-10")
		damaged.Count++
		if err := errors.Join(err, stored.SaveRecord(ctx, damaged)); err != nil {
			t.Fatal(err)
		}
		service.Rankings = beforeReads{stored, func() {}, deleteBoard} // only the repair calls Find
		rebuilt, rebuildErr := service.Rebuild(ctx, func(context.Context, store.Tables) error { return nil })
		left, err := stored.Records(ctx, "laps", 0, 10)
		if err := errors.Join(rebuildErr, err); err != nil || rebuilt.Repaired != 0 || len(left) != 0 {
			t.Errorf("with createAgain %v, rebuild repaired %d periods and left %d: %v", createAgain, rebuilt.Repaired, len(left), err)
		}
	}
}
