package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

func TestEventsAndMembersCanBeReconciled(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		moved, refunded, profile, friendship := referred("A", "P"), planted("A", 9), named("A", "Alder"), befriended("A", "B")
		move, rest, orphan := replacing(moved, referred("A", "Q")), replacing(refunded, planted("A", 4)), retracted(planted("A", 1))
		s.send(moved, refunded, profile, friendship, move, rest, orphan, planted("B", 2))
		s.send(dated("2026-03-10T23:59:59Z", points("A=0.1 B=0.2")...)...)

		for id, want := range map[string]string{
			moved.ID: "{referral false}", move.ID: "{referral true}", refunded.ID: "{score false}", rest.ID: "{score true}",
			profile.ID: "{profile true}", friendship.ID: "{friendship true}", orphan.ID: "{retraction true}",
		} {
			same(t, "type and liveness", fmt.Sprint(decoded[struct {
				Type string
				Live bool
			}](s.admin("GET", "/events/"+id, ""))), want)
		}
		same(t, "member", fmt.Sprint(decoded[struct {
			ReferrerID, ReferralEventID string
			Profile                     struct{ Nickname string }
		}](s.admin("GET", "/members/A", ""))), "{Q "+move.ID+" {Alder}}")

		type dayTotal struct {
			Metric, Day string
			Count, Sum  json.Number
		}
		type totals struct {
			Totals               []dayTotal
			UnmatchedRetractions []struct{ ID, TargetID string }
		}
		for query, want := range map[string]string{
			"metric=planting": "{planting 2026-03-11 2 6}",
			"to=2026-03-10":   "{points 2026-03-10 2 0.3}",
			"from=2026-03-12": "",
		} {
			same(t, query, fmt.Sprint(decoded[totals](s.admin("GET", "/events/totals?"+query, ""))),
				"{["+want+"] [{"+orphan.ID+" "+orphan.TargetID+"}]}")
		}
	})
}

func TestAMembersHistoryIsNewestFirst(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=1 B=2")
	s.advance(24 * time.Hour)
	s.send(leaders("A=5")...)
	s.refresh()
	history := decoded[struct{ Standings []shownStanding }](s.admin("GET", "/leaderboard/daily/users/A/history", "")).Standings
	same(t, "history", spell(history, func(at shownStanding) string { return at.Period.Key + "/" + at.String() }),
		"2026-03-12/1:A=5 2026-03-11/2:A=1")
}

func TestAMembersHistoryIsTheirStandingInEachStoredPeriod(t *testing.T) {
	s, slugs := sqliteSite(t).start(), []string{"daily"}
	for _, ties := range []string{"shared", "dense", "earliest"} {
		s.define(ties, naive.Board{Metric: "points", Formula: "sum", Window: "day", Ties: ties, Order: "asc"})
		slugs = append(slugs, ties)
	}
	for day := range 3 {
		var events []naive.Event
		for i := range 1100 {
			events = append(events, scored(fmt.Sprint("m", i), fmt.Sprint((i+day)/3)))
		}
		s.send(append(events, leaders("m0=5 m1=5 m2=9")...)...)
		s.call("PUT", "/leaderboard/dense/likes/m1", as("m2"), "").ok()
		s.refresh()
		s.send(scored("m1", "4"), planted("m01", 1), planted("m02", 1))
		s.advance(24 * time.Hour)
		s.refresh()
	}
	s = s.restart()

	// Reading a standing loads its period, so every history is taken first.
	members, histories := []string{"m0", "m1", "m2", "m999", "m1001", "m1099", "nobody"}, map[string][]json.RawMessage{}
	for _, slug := range slugs {
		for _, member := range members {
			path := "/leaderboard/" + slug + "/users/" + member
			histories[path] = decoded[struct{ Standings []json.RawMessage }](s.admin("GET", path+"/history", "")).Standings
		}
	}
	for path, history := range histories {
		same(t, "periods of "+path, len(history), 4)
		for age, standing := range history {
			same(t, path, string(standing), s.admin("GET", fmt.Sprint(path, "?period=2026-03-", 14-age), "").body)
		}
	}
	s.shows("shared?period=2026-03-11&limit=3", "1:m0=0 1:m2=0 3:m3=1")
}
