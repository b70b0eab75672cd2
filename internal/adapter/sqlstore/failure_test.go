package sqlstore_test

import (
	"context"
	"errors"
	"testing"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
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
