package sqlstore_test

import (
	"context"
	"errors"
	"testing"

	"golang.org/x/sync/errgroup"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/testkit/localserver"
	"leaderboard/internal/testkit/localserver/servertest"
)

func TestAFailedStatementIsToldFromOneThatGotNoAnswer(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		appendTo(t, db, store.Mark{}, scores("a", 1))
		err := db.Locked(t.Context(), func(tx store.Tables) error {
			_, err := tx.Log.Append(t.Context(), store.Mark{}, scores("b", 1))
			return err
		})
		if !errors.Is(err, store.ErrStatementFailed) {
			t.Errorf("taking a position twice gave %v", err)
		}
		abandoned, cancel := context.WithCancel(t.Context())
		cancel()
		err = db.Tables().Cursors.Set(abandoned, "name", "value")
		if !errors.Is(err, store.ErrUnreachable) || errors.Is(err, store.ErrStatementFailed) {
			t.Errorf("an abandoned write gave %v", err)
		}
	})
}

func TestConnectionsThatAreCutTogetherFailOneStatement(t *testing.T) {
	const connections = 4
	url := servertest.Postgres(t)
	db, err := sqlstore.OpenPostgres(url, connections)
	must(t, err)
	defer db.Close()
	for range 2 { // a new connection is checked anyway
		var together errgroup.Group
		for range connections {
			together.Go(func() error { return db.Exec(t.Context(), `SELECT pg_sleep(0.05)`) })
		}
		must(t, together.Wait())
	}
	must(t, localserver.Exec(t.Context(), url, `SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
		WHERE datname = current_database() AND pid <> pg_backend_pid()`))

	_ = db.Exec(t.Context(), `SELECT 1`) // finds out
	for range connections {
		must(t, db.Exec(t.Context(), `SELECT 1`))
	}
}
