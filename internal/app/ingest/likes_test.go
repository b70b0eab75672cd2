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
	define, err := community.Defining(board.Daily, board.Default(board.Daily, "UTC"))
	if err != nil {
		t.Fatal(err)
	}
	now := func() time.Time { return time.Date(2026, 3, 11, 12, 0, 0, 0, time.UTC) }
	v := &projection.View{State: community.New(), Shelf: &projection.Shelf{}}
	if v.Shelf.Refs, err = projection.RefsFor(""); err != nil {
		t.Fatal(err)
	}
	apply := func(entries ...event.Event) {
		for i := range entries {
			if err := v.Apply(&entries[i], community.NewJournal()); err != nil {
				t.Fatal(err)
			}
		}
	}
	apply(define, event.Event{Kind: event.Profile, User: "A"})
	for _, turns := range [][]bool{{true, false}, {false, true}, {false, true}, {true, true, false}} {
		var group []*request
		for _, on := range turns {
			group = append(group, &request{like: &liking{Like: Like{By: "B", Board: board.Daily, Ref: "A", On: on}, now: now}})
		}
		apply(appendLikes(nil, v, group)...)
		if liked := v.Likes.In(board.Daily, "2026-03-11").Has(v.Members.Find("A"), v.Members.Find("B")); liked != turns[len(turns)-1] {
			t.Errorf("after %v, liked = %v", turns, liked)
		}
	}
}
