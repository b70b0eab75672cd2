package main

import (
	"net/url"
	"strings"
	"testing"
)

const phone, email = "13812345678", "alice.walker@example.com"

func TestPhoneNumbersAndEmailAddressesAreMaskedForOtherMembers(t *testing.T) {
	s := sqliteSite(t).withPoints(phone + "=40 " + email + "=30 D25122700018=20 00001=10")
	s.send(named("D25122700018", phone), named("00001", email), named(phone, "Pine"),
		befriended("00001", phone), befriended("V", phone), befriended("V", email), befriended("V", "00001"), scored("V", "1"),
		referred(phone, "V"), referred(email, "V"), planted(phone, 2), planted(email, 1))
	s.call("PUT", "/leaderboard/points/likes/V", as(phone), "").ok()

	entries := s.list("points").Rankings
	same(t, "a phone number as id", entries[0].UserID+" "+entries[0].Nickname, "138****5678 Pine")
	same(t, "as nickname", entries[2].UserID+" "+entries[2].Nickname, "D25122700018 138****5678")
	same(t, "an address is masked", strings.Contains(entries[1].UserID, "*"), true)
	same(t, "plain ids are their own refs", entries[2].Ref+" "+entries[3].Ref, "D25122700018 00001")

	bodies := map[string]string{"points/stream": s.stream("points/stream").nextText()}
	for _, path := range strings.Fields("points points/around-me points/friends points/likes/V daily/my-team") {
		bodies[path] = s.get("/leaderboard/"+path, as("V")).ok().body
	}
	for path, body := range bodies {
		same(t, path+" has a masked member", strings.Contains(body, "138****5678"), true)
		same(t, path+" leaks", strings.Contains(body, phone) || strings.Contains(body, "alice.walker"), false)
	}

	same(t, "their own standing", s.myRank(phone, "points").UserID, phone)
	whole, _ := s.exported("points", "all")
	same(t, "with a role", whole[0].UserID+" "+whole[1].UserID+" "+whole[2].Nickname, phone+" "+email+" "+phone)
	same(t, "a look-up", decoded[shownStanding](s.admin("GET", "/leaderboard/points/users/"+url.QueryEscape(email), "")).Rank, 2)
}

func TestAMaskedMemberIsReachedByRefAlone(t *testing.T) {
	s := sqliteSite(t).withPoints(phone + "=40 13899995678=30 B=20")
	entries := s.list("points").Rankings
	same(t, "two members look alike", entries[0].UserID, entries[1].UserID)
	same(t, "but their refs differ", entries[0].Ref != entries[1].Ref, true)

	// The reply must not tell whether a guessed number belongs to a member.
	member := s.call("PUT", "/leaderboard/points/likes/"+phone, as("B"), "")
	stranger := s.call("PUT", "/leaderboard/points/likes/13700000000", as("B"), "")
	member.blames("")
	member.is(stranger.status, decoded[problem](stranger).Code)

	s = s.restart()
	s.call("PUT", "/leaderboard/points/likes/"+url.PathEscape(entries[0].Ref), as("B"), "").ok()
	same(t, "likes", spell(s.list("points").Rankings, likesOf), "1 0 0")
}

func TestAnIDWithURLSyntaxCanBeLookedUp(t *testing.T) {
	s := sqliteSite(t).withPoints("")
	for _, member := range []string{"a/b", "100%", "a%2Fb", "x y?#", `"<种树>\`} {
		s.send(scored(member, "1"))
		got := decoded[shownStanding](s.admin("GET", "/leaderboard/points/users/"+url.PathEscape(member), ""))
		same(t, "standing", got.String(), "1:"+member+"=1")
	}
}
