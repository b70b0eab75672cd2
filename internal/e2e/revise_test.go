package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

type preview struct {
	Changed, HasMore          bool
	Digest                    string
	OldPrizeTotal, PrizeTotal json.Number
	TotalCount                int
	Changes                   []struct {
		UserID                                 string
		OldRank, NewRank                       int
		OldScore, NewScore, OldPrize, NewPrize json.Number
	}
}

// String is "member:rank,score,prize>rank,score,prize …".
func (p preview) String() string {
	var words []string
	for _, c := range p.Changes {
		words = append(words, fmt.Sprintf("%s:%d,%s,%s>%d,%s,%s", c.UserID, c.OldRank, c.OldScore, c.OldPrize, c.NewRank, c.NewScore, c.NewPrize))
	}
	return strings.Join(words, " ")
}

// review spells what an admin is told of a board's finalized period.
func (s *server) review(slug, key string) string {
	s.t.Helper()
	type reviewed struct {
		shownPeriod
		OutdatedCauses, PendingCauses []string
	}
	for _, p := range decoded[struct{ Periods []reviewed }](s.admin("GET", "/boards/"+slug+"/periods", "")).Periods {
		if p.Key == key {
			return fmt.Sprint("revision ", p.Revision, " outdated ", p.Outdated, " ", p.OutdatedCauses, " pending ", p.PendingCauses)
		}
	}
	return "not stored"
}

func TestAPreviewSaysWhoMovesAndWhatItCostsAndChangesNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		refunded := scored("B", "7")
		s := site.withPrizes(append(points("A=9 C=5"), refunded)...)
		s.endSeason()
		s.send(retracted(refunded))
		stored := func() string {
			return s.admin("GET", "/boards/prize/periods", "").body + s.admin("GET", "/published-events", "").body + s.admin("GET", "/audit", "").body
		}
		before := stored()
		first := decoded[preview](s.admin("POST", seasonRevise, `{"dryRun":true}`))
		same(t, "changes", first.String(), "C:3,5,10>2,5,50 B:2,7,50>0,,")
		same(t, "cost", fmt.Sprint(first.Changed, first.TotalCount, " ", first.OldPrizeTotal, " ", first.PrizeTotal), "true 2 160 150")
		page := decoded[preview](s.admin("POST", seasonRevise+"?limit=1&offset=1", `{"dryRun":true}`))
		same(t, "a page", fmt.Sprint(page, page.TotalCount, page.HasMore), "B:2,7,50>0,, 2 false")
		same(t, "what is stored", stored(), before)

		s.send(dated("2026-03-11T13:00:00Z", scored("D", "1"))...)
		s.call("POST", seasonRevise, adminToken, `{"expectDigest":"`+first.Digest+`"}`).is(409, "digest_changed")
		second := decoded[preview](s.admin("POST", seasonRevise, `{"dryRun":true}`))
		s.call("POST", seasonRevise, adminToken, `{"expectPrizeTotal":150}`).is(409, "prize_total_changed")
		for body, field := range map[string]string{
			`{"expectDigest":""}`: "expectDigest", `{"expectPrizeTotal":1e999999}`: "expectPrizeTotal", `{"dryRun":"yes"}`: "dryRun",
			`{"reason":7}`: "reason", `{"reason":"` + strings.Repeat("x", 1001) + `"}`: "reason",
		} {
			s.call("POST", seasonRevise, adminToken, body).blames(field)
		}
		same(t, "after refusals", stored(), before)

		s.admin("POST", seasonRevise, `{"reason":"Order 41 refunded","expectPrizeTotal":160.0,"expectDigest":"`+second.Digest+`"}`)
		_, revised := s.exported("prize", "season")
		same(t, "the digest", revised.header.Get("X-Digest"), second.Digest)
		same(t, "the reason is audited", strings.Contains(s.admin("GET", "/audit?limit=1", "").body, `"reason":"Order 41 refunded"`), true)
	})
}

func TestRevisingWithNothingToChangeMakesAndPublishesNothing(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPrizes(points("A=9 B=7")...)
		s.endSeason()
		s.hide("A")
		s.refresh()
		s.admin("DELETE", "/members/A/hidden", "")
		for range 2 {
			same(t, "the preview has a change", decoded[preview](s.admin("POST", seasonRevise, `{"dryRun":true}`)).Changed, false)
			same(t, "the reply", strings.Contains(s.admin("POST", seasonRevise, "").body, `"changed":false`), true)
			same(t, "the period", s.review("prize", "season"), "revision 1 outdated false [] pending []")
		}
		same(t, "revisions published", len(s.published("period.revised")), 0)
	})
}

func TestTheCauseOfOutdatedShowsAtOnceAndOnlyRealChangesCount(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		const key, during = "2026-03-11", "2026-03-11T13:00:00Z"
		s := site.start("--finalize-grace=0s")
		s.admin("PUT", "/boards/daily", "{"+podium+"}")
		s.send(append(leaders("A=9 B=7 C=5"), planted("X", 1), planted("Y", 1))...)
		s.endSeason()
		admin := func(method, path, body string) func() { return func() { s.admin(method, path, body) } }
		for revision, c := range []struct {
			cause             string
			harmless, harmful func()
		}{
			{"scores", func() { s.send(dated(during, planted("Z", 1))...) }, func() { s.send(dated(during, planted("A1", 1))...) }},
			{"placement", func() { s.send(dated(during, referred("X", "Z"))...) }, func() { s.send(dated(during, referred("Y", "B"))...) }},
			{"moderation", admin("PUT", "/members/Y/hidden", ""), admin("PUT", "/members/C/hidden", "")},
			{"bands", admin("PUT", "/boards/daily", `{"prizeTies":"full"}`), admin("PUT", "/boards/daily", `{"bands":[]}`)},
			{"rules", admin("PUT", "/boards/daily", `{"ties":"dense"}`), admin("PUT", "/boards/daily", `{"order":"asc"}`)},
		} {
			is := func(when, outdated, pending string) {
				t.Helper()
				same(t, c.cause+", "+when, s.review("daily", key), fmt.Sprintf("revision %d outdated %t [%s] pending [%s]", revision+1, outdated != "", outdated, pending))
			}
			c.harmless()
			is("logged", "", c.cause)
			s.refresh()
			is("found harmless", "", "")
			c.harmful()
			is("logged again", "", c.cause)
			s.refresh()
			is("found to matter", c.cause, "")
			s.admin("POST", "/boards/daily/periods/"+key+"/revise", "")
		}
	})
}

func TestVoidedScoresHelpNobodyUntilTheMemberIsPutBack(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withLeaders("A=9 B=7")
		isVoided := func() bool { return decoded[struct{ VoidScores bool }](s.admin("GET", "/members/A1", "")).VoidScores }
		s.call("PUT", "/members/A1/hidden", adminToken, `{"voidScores":"yes"}`).blames("voidScores")
		s.admin("PUT", "/members/A1/hidden", `{"reason":"Fake orders","voidScores":true}`)
		audit := s.admin("GET", "/audit?limit=1", "").body
		same(t, "audited", strings.Contains(audit, `"reason":"Fake orders"`) && strings.Contains(audit, `"voidScores":true`), true)
		s.hide("A1")
		same(t, "void after a second, plain hiding", isVoided(), true)
		s.shows("daily", "1:B=7")
		s.admin("DELETE", "/members/A1/hidden", "")
		same(t, "void once put back", isVoided(), false)
		s.shows("daily", "1:A=9 2:B=7")
	})
}
