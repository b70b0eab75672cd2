package e2e

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"leaderboard/internal/testkit/localserver/servertest"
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

func TestNoPublicOrUserRouteShowsANumberInsideAnIDNicknameOrAvatar(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		redis := "--redis-url=" + servertest.Redis(t)
		s := site.start(redis)
		private := [][3]string{
			{"wx_13812345678", "Ann 4155552671", "https://example.com/13812345678.jpg"},
			{"86_13812345678", "138–1234–5678", "https://example.com/u8613812345678.jpg"},
			{"13812345678@wechat", "13812345678 13912345678", ""},
			{"tel:+14155552671", "415-555-2671 415-555-2671", "https://example.com/?tel=415-555-2671"},
			{"138\u00a01234\u00a05678", "１３８１２３４５６７８", ""},
			{"wx_" + email, "", "https://example.com/alice.walker%40example.com"},
			{"D25122700018", "Pine", "https://example.com/pine.jpg"},
		}
		for i, m := range private {
			s.admin("POST", "/events", asJSON(map[string]string{
				"id": "profile-" + m[0], "type": "profile", "userId": m[0], "nickname": m[1], "avatar": m[2], "provinceCode": "P",
			}))
			s.send(referred(m[0], "V"), befriended("V", m[0]), referred(fmt.Sprint("left", i), m[0]), referred(fmt.Sprint("right", i), m[0]),
				planted(fmt.Sprint("left", i), 1), planted(fmt.Sprint("right", i), 1))
			s.call("PUT", "/leaderboard/daily/likes/V", as(m[0]), "").ok()
		}
		s.refresh()

		lists := strings.Fields("daily daily/around-me")
		servers := map[*server][]string{s: append(lists, "daily?province=P", "daily/friends", "daily/likes/V", "daily/my-team")}
		if site.databaseURL != "" {
			servers[site.start(redis, "--role=reader")] = lists
		}
		for server, paths := range servers {
			eventually(t, "everyone is listed", func() bool {
				return strings.Contains(server.get("/leaderboard/daily", "").body, "pine.jpg")
			})
			bodies := map[string]string{}
			if server == s { // a reader has no streams
				bodies["the stream"] = s.stream("daily/stream").nextText()
			}
			for _, path := range paths {
				bodies[path] = server.get("/leaderboard/"+path, as("V")).ok().body
			}
			for path, body := range bodies {
				for _, kept := range []string{`"wx_138****5678"`, `"tel:+141****2671"`, `"Ann 41****2671"`, `"ref":"D25122700018"`, "pine.jpg"} {
					same(t, path+" has "+kept, strings.Contains(body, kept), true)
				}
				same(t, path+" leaks", regexp.MustCompile(`1234.{0,6}5678|555-?2671|１２３４|walker`).FindString(body), "")
			}
		}

		s.call("PUT", "/leaderboard/daily/likes/wx_13812345678", as("V"), "").is(404, "member_not_found")
		own := s.get("/leaderboard/my-rank?board=daily", as("wx_13812345678")).ok().body
		whole := s.admin("GET", "/leaderboard/daily/export", "").body
		for _, value := range private[0] {
			same(t, "their own standing and the export have "+value, strings.Contains(own, value) && strings.Contains(whole, value), true)
		}
	})
}

func TestAnEncodedAddressAndEachOfAListAreMasked(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("ann%40example.com=1")
		s.send(named("ann%40example.com", "a@b.com,c@d.com"))
		shown := s.list("points").Rankings[0]
		same(t, "the id and nickname", shown.UserID+" "+shown.Nickname, "a***@example.com a***@b.com,c***@d.com")
		same(t, "the ref is opaque", strings.HasPrefix(shown.Ref, "~"), true)
	})
}
