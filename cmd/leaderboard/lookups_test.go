package main

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"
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
