package memberindex

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"leaderboard/internal/adapter/sqlstore"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

func TestSegmentsAreMergedAsTheLogGrowsAndLoseNoEntry(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db, err := sqlstore.OpenSQLite(t.TempDir())
	check(err)
	defer db.Close()
	check(db.Migrate(t.Context()))
	index := &Index{Log: db.Tables().Log, Stored: db, Leases: db.Tables().Leases}

	const members = 9973
	var end store.Mark
	for _, size := range append(slices.Repeat([]int{minSegment}, maxPartial+3), fullSegment*3/2, 100) {
		entries := make([]event.Event, size)
		for i := range entries {
			entries[i] = event.Event{Kind: event.Pulled, User: event.MemberID(fmt.Sprint((int(end.Position) + 1 + i) % members))}
		}
		end, err = db.TryAppend(t.Context(), end, entries)
		check(err)
		check(index.catchUp(t.Context(), end.Position, minSegment))

		segments, err := index.segments(t.Context(), 0)
		check(err)
		if len(segments) > maxPartial || end.Position-endOf(segments).Position >= minSegment {
			t.Fatalf("%d segments cover %d of %d entries", len(segments), endOf(segments).Position, end.Position)
		}
		for _, m := range []event.Position{1, 500, members - 1} {
			var got, want []event.Position
			for position := m; position <= end.Position; position += members {
				want = slices.Insert(want, 0, position)
			}
			check(index.Each(t.Context(), event.MemberID(fmt.Sprint(m)), math.MaxInt64, func(position event.Position, _ *event.Event) bool {
				got = append(got, position)
				return true
			}))
			if !slices.Equal(got, want) {
				t.Fatalf("member %d in %d entries:\n got %v\nwant %v", m, end.Position, got, want)
			}
		}
	}
}
