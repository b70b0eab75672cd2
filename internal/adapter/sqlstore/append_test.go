package sqlstore_test

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// readLog returns the log's ids in order, and its end. It fails the test on a gap.
func readLog(t *testing.T, log store.Log) (ids []string, end store.Mark, err error) {
	t.Helper()
	chunks, err := log.After(t.Context(), store.Mark{}, 1000)
	for _, chunk := range chunks {
		events, err := event.Unpack(nil, chunk.Data)
		if err != nil {
			return nil, end, err
		}
		ids, end = append(ids, idsOf(events)...), chunk.End
		if int(end.Position) != len(ids) {
			t.Errorf("entry %d has position %d", len(ids), end.Position)
		}
	}
	return ids, end, err
}

func idsOf(events []event.Event) (ids []string) {
	for _, e := range events {
		ids = append(ids, e.ID)
	}
	return ids
}

// appendLocked appends at the log's end, and then fails with outcome if that is not nil.
func appendLocked(t *testing.T, db *sqlstore.DB, events []event.Event, outcome error) error {
	return db.Locked(t.Context(), func(tx store.Tables) error {
		_, end, err := readLog(t, tx.Log)
		if err == nil {
			_, err = tx.Log.Append(t.Context(), end, events)
		}
		return errors.Join(err, outcome)
	})
}

// appendOptimistic repeats TryAppend until it meets no contention.
func appendOptimistic(t *testing.T, db *sqlstore.DB, events []event.Event) error {
	for {
		_, end, err := readLog(t, db.Tables().Log)
		if err == nil {
			_, err = db.TryAppend(t.Context(), end, events)
		}
		if !errors.Is(err, store.ErrContended) {
			return err
		}
	}
}

func TestAppendingATakenIDIsContentionAndSavesNothing(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		appendTo(t, db, store.Mark{}, scores("a", 1))
		for name, events := range map[string][]event.Event{
			"in the log":   slices.Concat(scores("b", 300), scores("a", 1)),
			"in the batch": slices.Concat(scores("b", 1), scores("b", 1)),
		} {
			if err := appendLocked(t, db, events, nil); !errors.Is(err, store.ErrContended) || errors.Is(err, store.ErrUnreachable) {
				t.Errorf("an id that is %s gave %v", name, err)
			}
		}
		must(t, appendLocked(t, db, scores("b", 1), nil))
		if ids, _, err := readLog(t, db.Tables().Log); err != nil || !slices.Equal(ids, []string{"a0", "b0"}) {
			t.Errorf("the log holds %v, %v", ids, err)
		}
	})
}

func TestRacingAppendsAndRollbacksLeaveNoGapAndNoRepeat(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		const writers, rounds = 6, 8
		appendTo(t, db, store.Mark{}, scores("first", 1))
		rolledBack := errors.New("rolled back")
		want := []string{"first0"}
		var racing sync.WaitGroup
		for writer := range writers {
			var batches [][]event.Event
			for round := range rounds {
				batches = append(batches, scores(fmt.Sprintf("w%d-r%d-", writer, round), 1+round))
				want = append(want, idsOf(batches[round])...)
			}
			racing.Go(func() {
				for _, events := range batches {
					// The same ids must be free again after the rollback.
					if err := appendLocked(t, db, events, rolledBack); !errors.Is(err, rolledBack) {
						t.Errorf("a rollback gave %v", err)
					}
					var err error
					if writer%2 == 0 {
						err = appendLocked(t, db, events, nil)
					} else {
						err = appendOptimistic(t, db, events)
					}
					if err != nil {
						t.Error(err)
					}
				}
			})
		}
		racing.Wait()
		got, _, err := readLog(t, db.Tables().Log)
		must(t, err)
		if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
			t.Error(diff)
		}
	})
}

func TestOfOptimisticAppendsAtOneMarkExactlyOneIsStored(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		mark := appendTo(t, db, store.Mark{}, scores("first", 1))
		var racing sync.WaitGroup
		errs := make([]error, 6)
		for i := range errs {
			racing.Go(func() { _, errs[i] = db.TryAppend(t.Context(), mark, scores(fmt.Sprint("w", i, "-"), 1)) })
		}
		racing.Wait()
		want := []string{"first0"}
		for i, err := range errs {
			if err == nil {
				want = append(want, fmt.Sprint("w", i, "-0"))
			} else if !errors.Is(err, store.ErrContended) {
				t.Error(err)
			}
		}
		if got, _, err := readLog(t, db.Tables().Log); err != nil || len(want) != 2 || !slices.Equal(got, want) {
			t.Errorf("the log holds %v, and the writers say %v; %v", got, want, err)
		}
	})
}

func TestAnOptimisticAppendCannotOvertakeTheHolderOfTheLock(t *testing.T) {
	onBoth(t, func(t *testing.T, db *sqlstore.DB) {
		mark := appendTo(t, db, store.Mark{}, scores("first", 1))
		// Postgres refuses at once, and SQLite once the holder has committed.
		tried := make(chan error, 1)
		must(t, db.Locked(t.Context(), func(tx store.Tables) error {
			try := func() {
				_, err := db.TryAppend(t.Context(), mark, scores("optimistic", 1))
				tried <- err
			}
			if isPostgres(t) {
				try()
			} else {
				go try()
			}
			_, err := tx.Log.Append(t.Context(), mark, scores("locked", 1))
			return err
		}))
		if err := <-tried; !errors.Is(err, store.ErrContended) {
			t.Errorf("TryAppend gave %v", err)
		}
		if ids, _, err := readLog(t, db.Tables().Log); err != nil || !slices.Equal(ids, []string{"first0", "locked0"}) {
			t.Errorf("the log holds %v, %v", ids, err)
		}
	})
}
