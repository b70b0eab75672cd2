package ingest

import (
	"testing"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

func TestTheLastOfAMembersLikesInOneCommitStands(t *testing.T) {
	define, err := community.Defining(board.Daily, board.Default(board.Daily, "UTC"), nil)
	if err != nil {
		t.Fatal(err)
	}
	now := func() time.Time { return time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC) }
	s, writer := &Service{now: now}, new(community.Writer)
	state := &projection.Snapshot{State: &writer.State, Tables: &projection.TableCache{}}
	state.Tables.Refs, err = projection.RefsFor("")
	if err != nil {
		t.Fatal(err)
	}
	apply := func(entries ...event.Event) {
		if _, err := writer.Apply(entries); err != nil {
			t.Fatal(err)
		}
	}
	apply(define, event.Event{Kind: event.Profile, User: "A"})
	for _, turns := range [][]bool{{true, false}, {false, true}, {false, true}, {true, true, false}} {
		var batches []batch
		for _, on := range turns {
			batches = append(batches, batch{like: &Like{By: "B", Board: board.Daily, Ref: "A", On: on}})
		}
		apply(s.admit(state, nil, batches).entries...)
		if liked := state.Likes(board.Daily, "2026-03-11").Has(state.Find("A"), state.Find("B")); liked != turns[len(turns)-1] {
			t.Errorf("after %v, liked = %v", turns, liked)
		}
	}
}
