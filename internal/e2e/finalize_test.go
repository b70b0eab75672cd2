package e2e

import (
	"strings"
	"testing"
	"time"
)

func (s *server) finalize(slug, key string) answer {
	s.t.Helper()
	return s.call("POST", "/boards/"+slug+"/periods/"+key+"/finalize", adminToken, `{"reason":"all results are in"}`)
}

func TestAnEndedPeriodIsFinalizedOnDemandAndOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withLeaders("A=9 B=4")
		s.send(dated("2025-07-04T12:00:00Z", leaders("C=2")...)...)
		s.setClock("2026-03-12T00:01:00Z")
		for key, want := range map[string]string{"2026-03-11": "1:A=9 2:B=4", "2025-07-04": "1:C=2"} {
			first := s.finalize("daily", key).ok()
			same(t, "the reply", state(decoded[shownPeriod](first)), "FINALIZED revision 1 outdated false")
			s.shows("daily?period="+key, want)

			audit, length := s.admin("GET", "/audit?limit=1", "").body, s.logLength()
			for _, part := range []string{`"period.finalize"`, `"daily/` + key + `"`, "all results are in"} {
				same(t, part+" is in "+audit, strings.Contains(audit, part), true)
			}
			same(t, "a repeat", s.finalize("daily", key).ok().body, first.body)
			same(t, "the audit trail after it", s.admin("GET", "/audit?limit=1", "").body, audit)
			same(t, "the log after it", s.logLength(), length)
		}
		same(t, "previous", decoded[shownPeriod](s.finalize("daily", "previous").ok()).Key, "2026-03-11")
		s.advance(oneDay)
		s.refresh()
		same(t, "published", s.finalized(), "DAILY/2025-07-04 DAILY/2026-03-11")
		s.passesVerify()
	})
}

func TestFinalizingOnDemandRefusesWhatIsNotSettled(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withLeaders("A=9")
		s.define("points", pointsBoard)
		s.finalize("daily", "2026-03-11").is(409, "period_open")
		s.finalize("points", "all").is(409, "period_open")
		s.finalize("daily", "2026-03-12").is(400, "invalid_period")
		s.finalize("daily", "%00").is(400, "invalid_period")
		s.finalize("none", "2026-03-10").is(404, "board_not_found")
		for _, body := range []string{`{}`, `{"reason":" "}`, `{"reason":7}`, `{"reason":"` + strings.Repeat("a", 1001) + `"}`} {
			s.call("POST", "/boards/daily/periods/2026-03-10/finalize", adminToken, body).blames("reason")
		}
		s.stepClock(3 * oneDay)
		s.finalize("daily", "2026-03-11").is(409, "period_open")
		s.stepClock(-3 * oneDay)

		s.advance(13 * time.Hour)
		s.admin("PUT", "/boards/daily", `{"hold":true}`)
		s.finalize("daily", "2026-03-11").is(409, "board_on_hold")
		same(t, "published", s.finalized(), "")
	})
}

func TestFinalizingOnDemandWaitsForEverySource(t *testing.T) {
	site, b, service := sqliteSite(t), ownBroker(t), newReferralService(t)
	b.Stop()
	s := site.withKafka(b)
	s.advance(13 * time.Hour)
	s.finalize("daily", "2026-03-11").is(409, "source_behind")
	s.stop()

	s = site.start(service.flags...)
	service.set("2026-03-11", "A=9-1 !")
	s.finalize("daily", "2026-03-11").is(409, "source_behind")
	service.set("2026-03-11", "A=9-1")
	s.finalize("daily", "2026-03-11").ok()
	s.shows("daily?period=2026-03-11", "1:A=8")
}

func TestAPeriodThatAReleaseReopenedKeepsWhatItPublished(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(asJSON(pointsBy("day", "UTC")))
		_, paid := s.exported("prize", "2026-03-11")
		site.tamper(`UPDATE leaderboard_periods SET status = 'OPEN', revision = 0, digest = '' WHERE leaderboard_type = 'PRIZE' AND period_key = '2026-03-11'`)
		s.send(dated("2026-03-11T20:00:00Z", scored("B", "20"))...)
		s.refresh()
		same(t, "the period", state(s.list("prize?period=2026-03-11").Period), "FINALIZED revision 2 outdated false")
		_, first := s.exported("prize", "2026-03-11&revision=1")
		same(t, "revision 1", first.body, paid.body)
	})
}
