package e2e

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

type shownConfig struct {
	DailyEnabled, WeeklyEnabled, MonthlyEnabled, VirtualRankingEnabled bool
	VirtualAccountCount, DisplayLimit, RefreshIntervalMinutes          int
}

func (s *server) config() shownConfig {
	s.t.Helper()
	return decoded[shownConfig](s.admin("GET", "/leaderboard/config", ""))
}

func TestTheConfigStartsAtItsDefaultsAndSurvivesARestart(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		same(t, "defaults", s.config(), shownConfig{true, true, true, false, 0, 100, 5})
		s.configure("switch", `{"type":"Weekly","enabled":false}`)
		s.configure("virtual-ranking", `{"enabled":true,"accountCount":100}`)
		s.configure("display-limit", `{"limit":1000}`)
		s.configure("refresh-interval", `{"minutes":1440}`)
		same(t, "changed", s.restart().config(), shownConfig{true, false, true, true, 100, 1000, 1440})
	})
}

func TestADisabledBoardIsClosedToUsersButGoesOnCounting(t *testing.T) {
	s := sqliteSite(t).start()
	s.configure("switch", `{"type":"DAILY","enabled":false}`)
	s.send(leaders("A=3")...)
	for _, path := range strings.Fields("daily daily/periods daily/stream daily/around-me daily/friends daily/my-team daily/likes/A my-rank?board=daily") {
		s.get("/leaderboard/"+path, as("A")).is(403, "board_disabled")
	}
	for _, path := range []string{"/leaderboard", "/leaderboard/my-rank"} {
		boards := decoded[myRanks](s.get(path, as("A")).ok()).Boards
		same(t, path, spell(boards, func(b shownStanding) string { return b.Type + "/" + b.Period.Key }), "WEEKLY/2026-W11 MONTHLY/2026-03")
	}
	same(t, "with a role", decoded[shownStanding](s.admin("GET", "/leaderboard/daily/users/A", "")).Rank, 1)

	s.configure("switch", `{"type":"daily","enabled":true}`)
	s.shows("daily", "1:A=3")
}

func TestARecreatedBoardKeepsNothingOfTheOldOne(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.define("prize", pointsBy("day", "UTC"))
		s.send(points("A=7 B=8")...)
		s.setClock("2026-03-13T12:00:00Z")
		s.send(points("A=30 B=20 C=10")...)
		s.call("PUT", "/leaderboard/prize/likes/A", as("B"), "").ok()
		s.refresh()

		s.admin("DELETE", "/boards/prize?discardFinal=true", "")
		s.get("/leaderboard/prize", "").is(404, "")
		s.send(planted("A", 1), planted("B", 2))
		s.define("prize", naive.Board{Metric: "planting", Formula: "sum", Window: "day", TimeZone: "UTC"})
		for range 2 {
			s.shows("prize", "1:B=2 2:A=1")
			s.shows("prize?period=2026-03-11", "")
			for _, e := range s.list("prize").Rankings {
				same(t, "likes and previous rank of "+e.UserID, [2]int{e.LikeCount, e.PreviousRank}, [2]int{})
			}
			s = s.restart()
		}
	})
}

func TestABoardCreatedDuringWritesMissesNone(t *testing.T) {
	onBothStores(t, func(_ *testing.T, site *site) {
		s := site.withPoints(strings.Repeat("A=1 ", 2000))
		slugs := []string{"one", "two", "three"}
		together(2, func(i int) {
			if i == 0 {
				for range 100 {
					s.send(scored("A", "1"))
				}
				return
			}
			for _, slug := range slugs {
				s.define(slug, pointsBoard)
			}
		})
		for _, slug := range slugs {
			s.shows(slug, "1:A=2100")
		}
	})
}

func TestTheAuditTrailSaysWhoChangedWhatAndWhen(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		changes := [][4]string{
			{"POST", "/leaderboard/config/display-limit", `{"limit":77}`, "77"},
			{"PUT", "/boards/prize", asJSON(pointsBoard), "prize"},
			{"DELETE", "/boards/prize", "", "prize"},
			{"POST", "/virtual-accounts/generate", `{"count":1,"minScore":1,"maxScore":2}`, "virtual"},
			{"PUT", "/members/mallory/hidden", "", "mallory"},
			{"DELETE", "/members/mallory/hidden", "", "mallory"},
			{"DELETE", "/members/mallory", "", "mallory"},
		}
		began := s.now()
		for _, c := range changes {
			s.advance(time.Minute)
			s.call(c[0], c[1], tokenFor("olga", "admin"), c[2]).ok()
		}
		s.call("POST", "/leaderboard/config/display-limit", tokenFor("olga", "admin"), `{"limit":0}`).blames("limit")

		trail := s.restart().auditTrail("olga")
		if len(trail) != len(changes) {
			t.Fatalf("the trail has %d entries, want %d: %v", len(trail), len(changes), trail)
		}
		for i, c := range changes {
			entry := trail[began.Add(time.Duration(i+1)*time.Minute).Unix()]
			same(t, c[0]+" "+c[1]+" is told by "+entry, strings.Contains(entry, c[3]), true)
		}
	})
}

// auditTrail gives the text of an actor's entries by their Unix time.
func (s *server) auditTrail(actor string) map[int64]string {
	s.t.Helper()
	a := s.admin("GET", "/audit", "")
	texts := decoded[struct{ Entries []json.RawMessage }](a).Entries
	trail := map[int64]string{}
	for _, text := range texts {
		a.body = string(text)
		if entry := decoded[struct {
			Actor string
			At    time.Time
		}](a); entry.Actor == actor {
			trail[entry.At.Unix()] += a.body
		}
	}
	return trail
}
