package e2e

import (
	"fmt"
	"strconv"
	"testing"
	"time"
)

func likesOf(e shownEntry) string { return strconv.Itoa(e.LikeCount) }

func (s *server) likers(path string) string {
	s.t.Helper()
	page := decoded[struct{ Likers shownEntries }](s.get("/leaderboard/"+path, as("reader")).ok())
	return spell(page.Likers, func(e shownEntry) string { return e.UserID })
}

func TestAMemberLikesAnotherOnceAndLikersKeepTheirOrder(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withLeaders("A=30 B=20 C=10")
		s.send(befriended("C", "A"), befriended("C", "B"))
		for _, liker := range []string{"C", "Z", "B", "C", "D"} {
			s.call("PUT", "/leaderboard/daily/likes/A", as(liker), "").ok()
		}
		for range 2 {
			s.call("DELETE", "/leaderboard/daily/likes/A", as("Z"), "").ok()
		}
		for range 2 {
			same(t, "counts", spell(s.list("daily").Rankings, likesOf), "3 0 0")
			same(t, "on another board", spell(s.list("weekly").Rankings, likesOf), "0 0 0")
			same(t, "likers", s.likers("daily/likes/A"), "C B D")
			same(t, "a page of them", s.likers("daily/likes/A?limit=1&offset=1"), "B")
			same(t, "likedByMe", spell(s.listAs("C", "daily/friends").Rankings, func(e shownEntry) string {
				return strconv.FormatBool(e.LikedByMe)
			}), "true false false")
			s = s.restart()
		}
	})
}

func TestLikesBelongToTheirPeriod(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=30")
	together(8, func(int) { s.call("PUT", "/leaderboard/daily/likes/A", as("B"), "").ok() })
	s.advance(24 * time.Hour)
	s.send(leaders("A=1")...)
	s.refresh()
	same(t, "today", spell(s.list("daily").Rankings, likesOf), "0")

	s.call("PUT", "/leaderboard/daily/likes/A?period=previous", as("C"), "").blames("period")
	s.call("DELETE", "/leaderboard/daily/likes/A?period=previous", as("B"), "").blames("period")
	s.call("PUT", "/leaderboard/daily/likes/nobody", as("B"), "").is(404, "")
	for _, liker := range []string{"D", "B"} {
		s.call("PUT", "/leaderboard/daily/likes/A", as(liker), "").ok()
	}
	s = s.restart()
	same(t, "likers today", s.likers("daily/likes/A"), "D B")
	same(t, "likers yesterday", s.likers("daily/likes/A?period=previous"), "B")
	same(t, "count yesterday", spell(s.list("daily?period=previous").Rankings, likesOf), "1")
}

func TestLikesThatShareCommitsWithEventsOnTwoInstancesEachCountOnce(t *testing.T) {
	both := twoInstances(t)
	both[0].send(leaders("A=30")...)
	together(60, func(i int) {
		s := both[i%2]
		s.call("PUT", "/leaderboard/daily/likes/A", as(fmt.Sprint("fan", i/2)), "").ok()
		s.call("PUT", "/leaderboard/daily/likes/nobody", as("fan"), "").is(404, "member_not_found")
		s.send(planted("A"+strconv.Itoa(1+i%2), 1))
	})
	for _, s := range both {
		s.refresh()
		same(t, "likes", spell(s.list("daily").Rankings, likesOf), "30")
		s.shows("daily", "1:A=60")
	}
}

func TestAHiddenOrErasedMembersLikesCountOnlyOnceTheyAreShownAgain(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withLeaders("A=30 B=20")
		like := func(method, liker, liked string) int {
			return decoded[struct{ LikeCount int }](s.call(method, "/leaderboard/daily/likes/"+liked, as(liker), "").ok()).LikeCount
		}
		for _, liker := range []string{"H", "C", "E"} {
			like("PUT", liker, "A")
		}
		s.hide("H")
		s.admin("DELETE", "/members/E", "")
		same(t, "after a hidden member's like", like("PUT", "H", "B"), 0)
		same(t, "after an erased member's like", like("PUT", "E", "B"), 0)
		same(t, "after another's like", like("PUT", "D", "A"), 2)
		same(t, "after one is taken back", like("DELETE", "C", "A"), 1)
		for range 2 {
			same(t, "counts", spell(s.list("daily").Rankings, likesOf), "1 0")
			same(t, "likers", s.likers("daily/likes/A"), "D")
			s = s.restart()
		}
		s.admin("DELETE", "/members/H/hidden", "")
		same(t, "counts after unhiding", spell(s.list("daily").Rankings, likesOf), "2 1")
		same(t, "likers after unhiding", s.likers("daily/likes/A"), "H D")
	})
}
