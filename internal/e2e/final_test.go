package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

func state(p shownPeriod) string {
	if p.Status != "FINALIZED" {
		return p.Status
	}
	return fmt.Sprintf("FINALIZED revision %d outdated %t", p.Revision, p.Outdated)
}

// finalized spells the period.finalized events so far, sorted.
func (s *server) finalized() string {
	s.t.Helper()
	words := strings.Fields(spell(s.published("period.finalized"), func(e outboxEvent) string {
		return e.Data.Type + "/" + e.Data.Period.Key
	}))
	slices.Sort(words)
	return strings.Join(words, " ")
}

func TestAClosedPeriodTakesLateEventsUntilItsGraceEnds(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		const day = "daily?period=2026-03-11"
		s := site.withLeaders("A=9")
		s.setClock("2026-03-12T23:59:00Z")
		s.refresh()
		s.send(dated("2026-03-11T20:00:00Z", leaders("B=10")...)...)
		s.refresh()
		s.shows(day, "1:B=10 2:A=9")
		same(t, "within the grace", state(s.list(day).Period), "CLOSED")

		s.send(dated("2026-03-11T21:00:00Z", leaders("C=1")...)...)
		s.advance(2 * time.Minute)
		s.refresh()
		s.shows(day, "1:B=10 2:A=9 3:C=1")
		same(t, "past it", state(s.list(day).Period), "FINALIZED revision 1 outdated false")
	})
}

func TestPaidStandingsStayUntilRevised(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		const key, day = "2026-03-11", "daily?period=2026-03-11"
		s := site.withLeaders("A=20 B=20")
		refunded, moved := planted("M", 8), referred("N", "A")
		s.send(referred("M", "A"), refunded, moved, planted("N", 3))
		s.setClock("2026-03-13T00:01:00Z")
		s.refresh()
		entries, paid := s.exported("daily", key)
		same(t, "paid", entries.String(), "1:A=31 2:B=20")
		event := s.published("period.finalized")[0].Data
		same(t, "published digest", event.Digest, paid.header.Get("X-Digest"))
		same(t, "its length, revision and count", fmt.Sprint(len(event.Digest), event.Revision, event.TotalCount), "64 1 2")
		unchanged := func(period string) {
			t.Helper()
			_, now := s.exported("daily", period)
			same(t, "export", now.body, paid.body)
			same(t, "digest", now.header.Get("X-Digest"), event.Digest)
			same(t, "revision", now.header.Get("X-Revision"), "1")
		}

		s.send(leaders("C=5")...)
		s.refresh()
		same(t, "after events of another day", state(s.list(day).Period), "FINALIZED revision 1 outdated false")

		s.send(dated("2026-03-11T23:00:00Z", retracted(refunded), replacing(moved, referred("N", "B")))...)
		s.refresh()
		unchanged(key)
		s = s.restart()
		unchanged(key)
		s.shows(day, "1:A=31 2:B=20")
		same(t, "after a refund and a move", state(s.list(day).Period), "FINALIZED revision 1 outdated true")

		s.admin("POST", "/boards/daily/periods/"+key+"/revise", "")
		s.shows(day, "1:B=23 2:A=20")
		same(t, "revised", state(s.list(day).Period), "FINALIZED revision 2 outdated false")
		unchanged(key + "&revision=1")
		_, revised := s.exported("daily", key)
		same(t, "the digest is new", revised.header.Get("X-Digest") != event.Digest, true)
		same(t, "published revisions", spell(s.published("period.revised"), func(e outboxEvent) string {
			return fmt.Sprint(e.Data.Revision, " ", e.Data.Digest)
		}), "2 "+revised.header.Get("X-Digest"))
		same(t, "finalized", s.finalized(), "DAILY/"+key)
	})
}

func TestAMissedCloseFinalizesEachPeriodOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		site.setClock("2026-05-31T23:00:00Z") // the last hour of a day, a week and a month
		site.withLeaders("A=9 B=4").stop()

		site.setClock("2026-06-01T00:30:00Z")
		servers := []*server{site.start()}
		if site.databaseURL != "" {
			servers = append(servers, site.start())
		}
		site.advance(24 * time.Hour)
		together(2*len(servers), func(i int) { servers[i%len(servers)].refresh() })
		s := servers[0].restart()
		s.refresh()
		same(t, "finalized", s.finalized(), "DAILY/2026-05-31 MONTHLY/2026-05 WEEKLY/2026-W22")
		s.shows("weekly?period=previous", "1:A=9 2:B=4")
	})
}

func TestAHoldDelaysFinalizingButDisablingDoesNot(t *testing.T) {
	site := sqliteSite(t)
	s := site.start("--finalize-grace=1h")
	const held = `{"metric":"planting","formula":"sum","window":"day","timeZone":"UTC","hold":%t}`
	s.admin("PUT", "/boards/held", fmt.Sprintf(held, true))
	s.configure("switch", `{"type":"daily","enabled":false}`)
	s.send(leaders("A=1")...)
	s.setClock("2026-03-12T01:01:00Z")
	s.refresh()
	same(t, "while held", s.finalized(), "DAILY/2026-03-11")
	same(t, "status", s.list("held?period=previous").Period.Status, "CLOSED")

	s.admin("PUT", "/boards/held", fmt.Sprintf(held, false))
	s.refresh()
	same(t, "once released", s.finalized(), "DAILY/2026-03-11 HELD/2026-03-11")
}

func TestImportedHistoryNeverTriggersRewards(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.send(dated("2025-07-04T12:00:00Z", leaders("A=9")...)...)
		s.refresh()
		for _, path := range []string{"daily?period=2025-07-04", "weekly?period=2025-W27", "monthly?period=2025-07"} {
			s.shows(path, "1:A=9")
			same(t, path, s.list(path).Period.Status, "CLOSED")
		}
		for _, e := range s.published("") {
			same(t, e.Type+" is about 2025", strings.HasPrefix(e.Data.Period.Key, "2025"), false)
		}
	})
}

func TestAFinalizedPeriodOutlivesRedefiningAndHiding(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=30 B=20")
	s.setClock("2026-03-13T00:01:00Z")
	s.refresh()
	_, paid := s.exported("daily", "2026-03-11")

	s.define("daily", naive.Board{Formula: "sum", Window: "day", Order: "asc", TimeZone: "UTC"})
	s.refresh()
	s.shows("daily?period=2026-03-11", "1:A=30 2:B=20")

	s.hide("A")
	s.refresh()
	s.shows("daily?period=2026-03-11", "2:B=20")
	same(t, "displayPosition", spell(s.list("daily?period=2026-03-11").Rankings, positionOf), "1")
	_, now := s.exported("daily", "2026-03-11")
	same(t, "export", now.body, paid.body)
}
