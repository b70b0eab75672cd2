package e2e

import (
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

func pointsBy(window, zone string) naive.Board {
	return naive.Board{Metric: "points", Formula: "sum", Window: window, TimeZone: zone}
}

func span(p shownPeriod) string {
	return p.Key + " " + p.StartAt.UTC().Format(time.RFC3339Nano) + " " + p.EndAt.UTC().Format(time.RFC3339Nano)
}

func TestWeeksBelongToTheirISOYear(t *testing.T) {
	s := sqliteSite(t).start()
	s.define("week", pointsBy("week", "UTC"))
	s.send(dated("2024-01-01T00:00:00Z", scored("A", "1"))...)
	s.send(dated("2024-12-31T00:00:00Z", scored("A", "2"))...)
	s.send(dated("2025-01-01T00:00:00Z", scored("A", "4"))...)
	s.refresh()
	s.shows("week?period=2024-W01", "1:A=1")
	s.shows("week?period=2025-W01", "1:A=6")
	same(t, "span", span(s.list("week?period=2025-W01").Period), "2025-W01 2024-12-30T00:00:00Z 2025-01-05T23:59:59.999Z")
}

func TestTheHostsZoneDoesNotChooseThePeriod(t *testing.T) {
	site := sqliteSite(t)
	site.setClock("2026-02-28T22:30:00Z") // already March on the host
	s := site.withLeaders("A=1")
	s.send(dated("2026-03-01T01:30:00+03:00", leaders("B=2")...)...)
	s.shows("monthly", "1:B=2 2:A=1")
	same(t, "span", span(s.list("monthly").Period), "2026-02 2026-02-01T00:00:00Z 2026-02-28T23:59:59.999Z")
}

func TestADayFollowsDaylightSaving(t *testing.T) {
	s := sqliteSite(t).start()
	s.define("york", pointsBy("day", "America/New_York"))
	s.send(dated("2026-03-09T04:30:00Z", scored("A", "1"))...)
	s.send(dated("2026-03-09T03:59:59.999Z", scored("B", "1"))...)
	s.refresh()
	s.shows("york?period=2026-03-09", "1:A=1")
	s.shows("york?period=2026-03-08", "1:B=1")
	same(t, "23 hours", span(s.list("york?period=2026-03-08").Period), "2026-03-08 2026-03-08T05:00:00Z 2026-03-09T03:59:59.999Z")
}

func TestTheZoneSettingOnlySeedsTheBuiltInBoards(t *testing.T) {
	site := sqliteSite(t)
	site.setClock("2026-03-11T16:00:00Z")
	s := site.start("--time-zone=Asia/Shanghai")
	same(t, "day in Shanghai", s.list("daily").Period.Key, "2026-03-12")
	s.stop()
	s = site.start("--time-zone=UTC")
	same(t, "after the setting changes", s.list("daily").Period.Key, "2026-03-12")
	s.define("daily", naive.Board{Formula: "team", Window: "day", TimeZone: "UTC"})
	same(t, "after the board changes", s.list("daily").Period.Key, "2026-03-11")
}

func TestPeriodsRollOverWithNoEventToPromptThem(t *testing.T) {
	site := sqliteSite(t)
	site.setClock("2026-03-11T23:59:59.999Z")
	s := site.withLeaders("A=3")
	s.send(dated("2026-03-12T00:05:00Z", leaders("B=2")...)...)
	s.shows("daily", "1:A=3")
	s.advance(time.Millisecond)
	s.shows("daily", "1:B=2")
	s.shows("weekly", "1:A=3 2:B=2")
	s.shows("daily?period=previous", "1:A=3")
	same(t, "today", s.list("daily").Period.Status, "OPEN")
	same(t, "yesterday", s.list("daily?period=previous").Period.Status, "CLOSED")
}

func TestARollingWindowAgesWithNoEvent(t *testing.T) {
	site := sqliteSite(t)
	site.setClock("2026-03-01T12:00:00Z")
	s := site.start()
	s.define("seven", naive.Board{Metric: "points", Formula: "sum", Window: "rolling", Days: 7, TimeZone: "UTC"})
	s.send(scored("A", "10"))
	s.setClock("2026-03-05T12:00:00Z")
	s.send(scored("A", "5"))
	for _, step := range [][2]string{{"07T23:59:59", "1:A=15"}, {"08T00:00:00", "1:A=5"}, {"09T12:00:00", "1:A=5"}, {"13T12:00:00", ""}} {
		s.setClock("2026-03-" + step[0] + "Z")
		s.shows("seven", step[1])
	}
	same(t, "rank", s.myRank("A", "seven").Rank, 0)
	s.shows("seven?period=2026-03-07", "1:A=15")
}

func TestHistoryStaysReadable(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		site.setClock("2026-01-20T12:00:00Z")
		s := site.withLeaders("A=9 B=4")
		s.advance(60 * 24 * time.Hour)
		s.send(leaders("C=1")...)
		s.refresh()
		for range 2 {
			s.shows("monthly?period=2026-01", "1:A=9 2:B=4")
			s.shows("monthly?period=2026-02", "")
			same(t, "my-rank", s.myRank("B", "monthly&period=2026-01").String(), "2:B=4")
			same(t, "around-me", s.listAs("B", "monthly/around-me?period=2026-01").Rankings.String(), "1:A=9 2:B=4")
			s = s.restart()
		}
	})
}

func TestStoredPeriodsAreListedNewestFirst(t *testing.T) {
	s := sqliteSite(t).start()
	for _, day := range []string{"02", "09", "05"} {
		s.send(dated("2026-03-"+day+"T12:00:00Z", leaders("A=1")...)...)
	}
	s.send(leaders("A=1")...)
	s.refresh()
	keys := func(query string) string {
		page := decoded[struct{ Periods []shownPeriod }](s.get("/leaderboard/daily/periods"+query, "").ok())
		return spell(page.Periods, func(p shownPeriod) string { return p.Key })
	}
	same(t, "all", keys(""), "2026-03-11 2026-03-09 2026-03-05 2026-03-02")
	same(t, "a page", keys("?limit=2&offset=1"), "2026-03-09 2026-03-05")
}
