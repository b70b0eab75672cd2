package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

type listedPeriod struct {
	shownPeriod
	Digest string
}

// storedPeriods lists a board's periods, newest first.
func (s *server) storedPeriods(slug string) []listedPeriod {
	s.t.Helper()
	return decoded[struct{ Periods []listedPeriod }](s.admin("GET", "/boards/"+slug+"/periods?limit=100", "")).Periods
}

// scoreHourly lets hours pass, in each of which A scores 1.
func (s *server) scoreHourly(hours int) {
	s.t.Helper()
	var events []naive.Event
	for hour := range hours {
		events = append(events, dated(s.now().Add(time.Duration(hour)*time.Hour).Format(time.RFC3339), scored("A", "1"))...)
	}
	s.advance(time.Duration(hours) * time.Hour)
	s.send(events...)
	s.refresh()
}

func TestEachScoreIsInOnePeriodAfterAChangeOfZoneOrWindow(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		zone    string
		changes []string
		// want is each period's key and score, newest first. The score is its hours.
		want string
	}{
		"to Shanghai": {"UTC", []string{`{"timeZone":"Asia/Shanghai"}`},
			"2026-03-17=20 2026-03-16=24 2026-03-15=24 2026-03-14=24 2026-03-13=16 2026-03-12=24 2026-03-11=12"},
		"from Shanghai": {"Asia/Shanghai", []string{`{"timeZone":"UTC"}`},
			"2026-03-17=12 2026-03-16=24 2026-03-15=24 2026-03-14=24 2026-03-13=32 2026-03-12=24 2026-03-11=4"},
		"there and back at once": {"UTC", []string{`{"timeZone":"Asia/Shanghai"}`, `{"timeZone":"UTC"}`},
			"2026-03-17=12 2026-03-16=24 2026-03-15=24 2026-03-14=24 2026-03-13=24 2026-03-12=24 2026-03-11=12"},
		"across the date line": {"Pacific/Kiritimati", []string{`{"timeZone":"Pacific/Pago_Pago"}`},
			"2026-03-17=1 2026-03-16=24 2026-03-15=24 2026-03-14=49 2026-03-13=24 2026-03-12=22"},
		"to weeks": {"UTC", []string{`{"window":"week"}`}, "2026-W12=36 2026-W11=72 2026-03-12=24 2026-03-11=12"},
		"to a season": {"UTC", []string{`{"window":"season","startAt":"2026-03-01T00:00:00Z","endAt":"2026-04-01T00:00:00Z"}`},
			"season=108 2026-03-12=24 2026-03-11=12"},
		"to all time": {"UTC", []string{`{"window":"all"}`}, "all=108 2026-03-12=24 2026-03-11=12"},
	} {
		t.Run(name, func(t *testing.T) {
			onBothStores(t, func(t *testing.T, site *site) {
				s := site.start()
				s.define("prize", pointsBy("day", c.zone))
				s.scoreHourly(72)
				for _, change := range c.changes {
					s.admin("PUT", "/boards/prize", change)
				}
				s = s.restart()
				s.scoreHourly(72)

				periods := s.storedPeriods("prize")
				same(t, "scores", spell(periods, func(p listedPeriod) string {
					entries, _ := s.exported("prize", p.Key)
					return p.Key + strings.TrimPrefix(entries.String(), "1:A")
				}), c.want)
				for i, p := range periods[1:] {
					same(t, "what follows "+p.Key+" begins at its end", periods[i].StartAt.Equal(p.EndAt.Add(time.Millisecond)), true)
					same(t, p.Key+" is outdated", p.Outdated, false)
					same(t, p.Key+" is finalized", p.Status == "FINALIZED", s.now().Sub(p.EndAt) > 24*time.Hour)
				}
				s.passesVerify()
			})
		})
	}
}

func TestAPeriodKeepsItsBoundsWhenItIsRevisedUnderAnotherCalendar(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(asJSON(pointsBy("day", "UTC")))
		for i, change := range []string{
			`{"timeZone":"Asia/Shanghai"}`, `{"window":"week"}`, `{"window":"rolling","days":3,"weights":[50,20,10]}`,
		} {
			s.admin("PUT", "/boards/prize", change)
			s.send(dated("2026-03-11T23:00:00Z", scored("B", "1"))...)
			s.send(dated("2026-03-10T23:00:00Z", scored("B", "100"))...)
			s.refresh()
			same(t, "after "+change, state(s.list("prize?period=2026-03-11").Period), fmt.Sprintf("FINALIZED revision %d outdated true", i+1))
			s.admin("POST", "/boards/prize/periods/2026-03-11/revise", "")
			s.shows("prize?period=2026-03-11", fmt.Sprint("1:A=30 2:B=", 21+i))
			same(t, "bounds", span(s.list("prize?period=2026-03-11").Period), "2026-03-11 2026-03-11T00:00:00Z 2026-03-11T23:59:59.999Z")
			s.shows("prize?period=2026-03-10", fmt.Sprint("1:B=", 100*(i+1)))
			s.passesVerify()
		}
		// The rolling period reaches back over both days, from 16:00 on the 9th.
		s.shows("prize?period=2026-03-12", "1:B=64.6 2:A=6")
	})
}

func TestASeasonCannotLieInFinalizedTime(t *testing.T) {
	s := sqliteSite(t).withPaidBoard(asJSON(pointsBy("day", "UTC")))
	before := s.admin("GET", "/boards/prize", "").body
	s.call("PUT", "/boards/prize", adminToken, marchSeason).blames("endAt")
	same(t, "the definition", s.admin("GET", "/boards/prize", "").body, before)
}

func TestAPeriodWhoseCalendarAReleaseReplacedIsRevisedOverItsStoredBounds(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(asJSON(pointsBy("day", "UTC")))
		for i, change := range []string{`{"timeZone":"Asia/Shanghai"}`, `{"window":"week"}`} {
			// With nothing finalized, the entry has no tiling, as in format 1.
			site.tamper(`UPDATE leaderboard_periods SET status = 'CLOSED' WHERE revision > 0`)
			s.admin("PUT", "/boards/prize", change)
			site.tamper(`UPDATE leaderboard_periods SET status = 'FINALIZED' WHERE revision > 0`)
			s.send(dated("2026-03-11T23:00:00Z", scored("B", "1"))...)
			s.refresh()
			same(t, "outdated after "+change, s.list("prize?period=2026-03-11").Period.Outdated, true)
			s.admin("POST", "/boards/prize/periods/2026-03-11/revise", "")
			s.shows("prize?period=2026-03-11", fmt.Sprint("1:A=30 2:B=", 21+i))
			s.passesVerify()
		}
	})
}
