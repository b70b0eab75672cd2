package community_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

func TestTheLikesThatCountAreThoseOfMembersWhoAreShown(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, hidden, likers := new(community.Writer), map[event.MemberID]bool{}, []event.MemberID{}
		for range 30 {
			e := event.Event{User: rapid.SampledFrom([]event.MemberID{"B", "C", "D"}).Draw(t, "member"), On: rapid.Bool().Draw(t, "on")}
			if rapid.Bool().Draw(t, "hides") {
				e.Kind, hidden[e.User] = event.Hidden, e.On
			} else {
				e.Kind, e.Other, e.Board, e.Data = event.Liked, "A", "daily", "today"
				if !e.On {
					likers = slices.DeleteFunc(likers, func(id event.MemberID) bool { return id == e.User })
				} else if !slices.Contains(likers, e.User) {
					likers = append(likers, e.User)
				}
			}
			if _, err := s.Apply([]event.Event{e}); err != nil {
				t.Fatal(err)
			}
			var got []event.MemberID
			for _, like := range s.Likes("daily", "today").Of(s.Find("A")) {
				got = append(got, s.ID(like.By))
			}
			want := slices.DeleteFunc(slices.Clone(likers), func(id event.MemberID) bool { return hidden[id] })
			if !slices.Equal(got, want) {
				t.Fatalf("A is liked by %v, want %v", got, want)
			}
		}
	})
}
