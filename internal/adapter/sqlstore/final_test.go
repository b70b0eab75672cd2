package sqlstore_test

import (
	"errors"
	"testing"
	"time"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

// standings is a day's revision, whose bytes are its digest.
func standings(status board.Status, revision int, digest string) *ranking.LeaderboardRanking {
	return &ranking.LeaderboardRanking{Stored: ranking.Stored{
		Record:   ranking.Record{Board: board.Daily, Period: board.Period{Key: "day", End: 1}, Status: status, Revision: revision, Digest: digest},
		Revision: ranking.Revision{Number: revision, Digest: digest, Data: []byte(digest)},
	}}
}

func TestFinalStandingsAreNeitherOverwrittenNorReopened(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		ctx, stored := t.Context(), db.Tables().Rankings
		for revision, status := range []board.Status{board.Closed, board.Finalized, board.Finalized} {
			must(t, stored.Save(ctx, standings(status, revision, []string{"draft", "first", "second"}[revision])))
		}
		moved := standings(board.Finalized, 3, "third")
		moved.Stored.Record.Period.End++
		for what, err := range map[string]error{
			"reopening":                 stored.Save(ctx, standings(board.Open, 0, "")),
			"closing":                   stored.Save(ctx, standings(board.Closed, 0, "draft")),
			"an earlier revision":       stored.Save(ctx, standings(board.Finalized, 1, "other")),
			"the same revision":         stored.Save(ctx, standings(board.Finalized, 2, "second")),
			"skipping a revision":       stored.Save(ctx, standings(board.Finalized, 4, "other")),
			"other bounds":              stored.Save(ctx, moved),
			"reopening the record":      stored.SaveRecord(ctx, standings(board.Open, 2, "second").Stored.Record),
			"another digest":            stored.SaveRecord(ctx, standings(board.Finalized, 2, "other").Stored.Record),
			"a record without revision": stored.SaveRecord(ctx, standings(board.Finalized, 3, "other").Stored.Record),
			"a repair that differs":     stored.Repair(ctx, standings(board.Finalized, 2, "other")),
			"another earlier revision":  stored.Repair(ctx, standings(board.Finalized, 1, "other")),
			"deleting":                  stored.Delete(ctx, board.Daily, "day"),
		} {
			if !errors.Is(err, ranking.ErrFinal) {
				t.Errorf("%s gave %v", what, err)
			}
		}
		weekly := standings(board.Open, 0, "").Stored
		weekly.Record.Board = board.Weekly
		saved, err := stored.SaveOpen(ctx, []*ranking.Stored{&standings(board.Open, 0, "").Stored, &weekly})
		if err != nil || len(saved) != 1 || saved[0] != &weekly {
			t.Errorf("of a finalized period and an open one, %v were saved: %v", saved, err)
		}
		must(t, db.Exec(ctx, `DELETE FROM leaderboard_revisions WHERE revision = 2`))
		must(t, stored.Repair(ctx, standings(board.Finalized, 2, "second")))
		must(t, db.Exec(ctx, `UPDATE leaderboard_revisions SET standings = 'x' WHERE revision = 1`))
		must(t, stored.Repair(ctx, standings(board.Finalized, 1, "first")))
		if record, _, err := stored.Record(ctx, board.Daily, "day"); err != nil || record.Revision != 2 || record.Digest != "second" {
			t.Errorf("repairing an earlier revision left the period as %+v, %v", record, err)
		}
		for number, want := range map[int]string{1: "first", 2: "second"} {
			if revision, _, err := stored.Revision(ctx, board.Daily, "day", number); err != nil || string(revision.Data) != want {
				t.Errorf("revision %d is %q, %v", number, revision.Data, err)
			}
		}
	})
}

func TestALeaseIsFreeAfterTheDatabasesClockIsSetBack(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		ctx, leases := t.Context(), db.Tables().Leases
		for holder := range int64(2) {
			taken, err := leases.Take(ctx, "job", holder, time.Minute)
			if !taken || err != nil {
				t.Fatalf("holder %d did not get it: %v", holder, err)
			}
			must(t, db.Exec(ctx, `UPDATE leases SET expires_at = expires_at + 3600000`))
		}
		if kept, err := leases.Keep(ctx, "job", 0, time.Minute); kept || err != nil {
			t.Errorf("the first holder kept it: %v", err)
		}
	})
}
