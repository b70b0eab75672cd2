package e2e

import (
	"strings"
	"testing"
)

const marchSeason = `{"metric":"points","formula":"sum","window":"season","startAt":"2026-03-01T00:00:00Z","endAt":"2026-03-12T00:00:00Z"}`

// withPaidBoard starts a server whose board "prize" has finalized A=30 B=20,
// scored on 11 March.
func (s *site) withPaidBoard(definition string) *server {
	s.t.Helper()
	srv := s.start()
	srv.admin("PUT", "/boards/prize", definition)
	srv.send(points("A=30 B=20")...)
	srv.setClock("2026-03-13T12:00:00Z")
	srv.refresh()
	return srv
}

func TestAFinalizedSeasonKeepsItsDatesAndWindow(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(marchSeason)
		s.admin("PUT", "/boards/prize", `{"hold":true}`)
		before := s.admin("GET", "/boards/prize", "").body
		for _, change := range []string{
			`{"endAt":"2026-04-01T00:00:00Z"}`,
			`{"startAt":"2026-03-02T00:00:00Z"}`,
			strings.ReplaceAll(marchSeason, "2026-03", "2026-04"),
			`{"metric":"points","formula":"sum","window":"day"}`,
			`{"metric":"points","formula":"sum","window":"all"}`,
		} {
			s.call("PUT", "/boards/prize", adminToken, change).is(409, "season_finalized")
		}
		same(t, "the definition", s.admin("GET", "/boards/prize", "").body, before)

		for _, change := range []string{before, `{"endAt":"2026-03-12T08:00:00+08:00"}`, `{"timeZone":"Asia/Shanghai"}`, `{"ties":"dense"}`} {
			s.admin("PUT", "/boards/prize", change)
		}
		s.shows("prize", "1:A=30 2:B=20")
	})
}

func TestASeasonThatHasEndedCanBeExtendedUntilItIsFinalized(t *testing.T) {
	s := sqliteSite(t).start()
	s.admin("PUT", "/boards/prize", marchSeason)
	s.send(scored("A", "1"))
	s.setClock("2026-03-12T12:00:00Z")
	s.send(scored("A", "2"))
	s.refresh()
	s.admin("PUT", "/boards/prize", `{"endAt":"2026-04-01T00:00:00Z"}`)
	s.shows("prize", "1:A=3")
}

func TestAPaidBoardIsDeletedOnlyWithDiscardFinal(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(asJSON(pointsBy("day", "UTC")))
		_, paid := s.exported("prize", "2026-03-11")
		for _, query := range []string{"", "?discardFinal=false", "?discardFinal="} {
			s.call("DELETE", "/boards/prize"+query, adminToken, "").is(409, "has_final_standings")
		}
		s.call("DELETE", "/boards/prize?discardFinal=yes", adminToken, "").blames("discardFinal")
		_, kept := s.exported("prize", "2026-03-11")
		same(t, "the export", kept.body, paid.body)
		s.call("DELETE", "/boards/daily?discardFinal=true", adminToken, "").is(409, "board_built_in")

		s.admin("DELETE", "/boards/prize?discardFinal=true", "")
		s.get("/leaderboard/prize", "").is(404, "board_not_found")
		audit := decoded[struct {
			Entries []struct {
				Details struct{ FinalizedPeriods int }
			}
		}](s.admin("GET", "/audit?limit=1", ""))
		same(t, "periods discarded, by the audit trail", audit.Entries[0].Details.FinalizedPeriods, 1)
	})
}

func TestAPaidDayOutlivesEveryChangeOfWindow(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(asJSON(pointsBy("day", "UTC")))
		_, paid := s.exported("prize", "2026-03-11")
		for _, window := range []string{
			`"week"`, `"all"`, `"rolling","days":3`, `"day","timeZone":"Pacific/Kiritimati","enabled":false`,
			`"season","startAt":"2026-03-01T00:00:00Z","endAt":"2026-04-01T00:00:00Z"`,
		} {
			s.admin("PUT", "/boards/prize", `{"metric":"other","formula":"best","window":`+window+"}")
			s.refresh()
			s.admin("POST", "/maintenance/rebuild", "")
			_, kept := s.exported("prize", "2026-03-11")
			same(t, "the export under "+window, kept.body+kept.header.Get("X-Digest"), paid.body+paid.header.Get("X-Digest"))
			same(t, "it is listed under "+window, strings.Contains(s.admin("GET", "/boards/prize/periods", "").body, paid.header.Get("X-Digest")), true)
			s.call("DELETE", "/boards/prize", adminToken, "").is(409, "has_final_standings")
		}
	})
}
