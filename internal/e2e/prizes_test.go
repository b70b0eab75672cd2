package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"leaderboard/internal/testkit/localserver/servertest"
	"leaderboard/internal/testkit/naive"
)

const (
	podium       = `"bands":[{"name":"gold","toRank":1,"prize":100},{"name":"silver","toRank":2,"prize":50},{"name":"bronze","toRank":3,"prize":10}]`
	seasonAwards = "/boards/prize/periods/season/awards"
	seasonRevise = "/boards/prize/periods/season/revise"
)

type awarded struct {
	UserID, Band  string
	Rank          int
	Prize, Change json.Number
}

// String is "member:band=prize", with "-" for null.
func (a awarded) String() string {
	return fmt.Sprintf("%s:%s=%s", cmp.Or(a.UserID, "-"), cmp.Or(a.Band, "-"), cmp.Or(a.Prize, "-"))
}

// wins checks the awards of a list, or of standings, under /leaderboard/.
func (s *server) wins(path, token, want string) {
	s.t.Helper()
	reply := decoded[struct{ Rankings, Boards, Standings []awarded }](s.get("/leaderboard/"+path, token).ok())
	same(s.t, path, spell(append(append(reply.Rankings, reply.Boards...), reply.Standings...), awarded.String), want)
}

type awardsList struct {
	Revision, TotalCount int
	PrizeTotal           json.Number
	HasMore              bool
	PendingCauses        []string
	Awards               []awarded
}

// String is "revision total: rank:member:band=prize(change) …".
func (l awardsList) String() string {
	return fmt.Sprint(l.Revision, " ", l.PrizeTotal, ": ", spell(l.Awards, func(a awarded) string { return fmt.Sprintf("%d:%s(%s)", a.Rank, a, a.Change) }))
}

func (s *server) awards(query string) awardsList {
	s.t.Helper()
	return decoded[awardsList](s.get(seasonAwards+query, tokenFor("payer", "leaderboard:read")).ok())
}

// withPrizes starts a server whose board "prize" is a season with a podium, which
// ends on 12 March.
func (s *site) withPrizes(events ...naive.Event) *server {
	s.t.Helper()
	srv := s.start("--finalize-grace=0s")
	srv.admin("PUT", "/boards/prize", marchSeason)
	srv.admin("PUT", "/boards/prize", "{"+podium+"}")
	srv.send(events...)
	return srv
}

func (s *server) endSeason() {
	s.t.Helper()
	s.setClock("2026-03-13T12:00:00Z")
	s.refresh()
}

func TestTiesShareOrRepeatTheirPlacesPrizes(t *testing.T) {
	s := sqliteSite(t).withPrizes()
	for _, e := range points("A=9 B=7 C=7 D=5 E=5") {
		s.advance(time.Second)
		s.send(e)
	}
	for change, want := range map[string]string{
		`"ties":"shared","prizeTies":"share","order":"desc"`:   "A:gold=100 B:silver=30 C:silver=30 D:-=- E:-=-",
		`"ties":"shared","prizeTies":"full","order":"desc"`:    "A:gold=100 B:silver=50 C:silver=50 D:-=- E:-=-",
		`"ties":"dense","prizeTies":"share","order":"desc"`:    "A:gold=100 B:silver=30 C:silver=30 D:bronze=0 E:bronze=0",
		`"ties":"dense","prizeTies":"full","order":"desc"`:     "A:gold=100 B:silver=50 C:silver=50 D:bronze=10 E:bronze=10",
		`"ties":"earliest","prizeTies":"share","order":"desc"`: "A:gold=100 B:silver=50 C:bronze=10 D:-=- E:-=-",
		`"ties":"shared","prizeTies":"share","order":"asc"`:    "D:gold=75 E:gold=75 B:bronze=5 C:bronze=5 A:-=-",
	} {
		s.admin("PUT", "/boards/prize", "{"+change+"}")
		s.wins("prize", "", want)
	}
}

func TestEveryReadShowsTheWholeBoardsAward(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start("--finalize-grace=0s")
		s.admin("PUT", "/boards/daily", `{"metric":"points","formula":"sum","window":"day",`+podium+"}")
		s.admin("POST", "/virtual-accounts", `{"displayName":"Target","currentScore":99}`)
		s.configure("virtual-ranking", `{"enabled":true,"accountCount":1}`)
		inProvince := naive.Event{ID: freshID(), Type: "profile", UserID: "C", ProvinceCode: "P1"}
		s.send(append(points("A=9 B=7 C=7 D=7 E=1"), inProvince, befriended("D", "E"))...)
		const all = "A:gold=100 B:silver=20 C:silver=20 D:silver=20 E:-=-"
		s.wins("daily", "", "-:-=- "+all)

		for _, now := range []string{"2026-03-11T13:00:00Z", "2026-03-13T12:00:00Z"} {
			s.setClock(now)
			s.refresh()
			s = s.restart()
			const day = "period=2026-03-11&includeVirtual=false"
			s.wins("daily/users/C/history?limit=3", adminToken, strings.Repeat("C:-=- ", 2*strings.Count(now, "-13T"))+"C:silver=20")
			s.wins("daily?"+day, "", all)
			s.wins("daily?offset=2&limit=1&"+day, "", "C:silver=20")
			s.wins("daily?province=P1&"+day, "", "C:silver=20")
			s.wins("daily/friends?period=2026-03-11", as("D"), "D:silver=20 E:-=-")
			s.wins("daily/around-me?radius=1&"+day, as("D"), "C:silver=20 D:silver=20 E:-=-")
			s.wins("my-rank?board=daily&scope=province&"+day, as("C"), "C:silver=20")
			_, export := s.exported("daily", "2026-03-11")
			same(t, "the export", strings.Count(export.body, `"band":"silver","prize":20`), 3)
			csv := s.admin("GET", "/leaderboard/daily/export?format=csv&period=2026-03-11", "").body
			same(t, "in CSV", strings.Contains(csv, ",band,prize\n") && strings.Count(csv, ",silver,20\n") == 3, true)
			unranked := s.admin("GET", "/leaderboard/daily/users/nobody?"+day, "").body
			same(t, "an unranked member", strings.Contains(unranked, `"band":null,"prize":null`), true)
		}
		same(t, "a board without bands", strings.Contains(s.admin("GET", "/leaderboard/weekly/users/A", "").body, "band"), false)
	})
}

func TestBadBandsAreRefusedAndChangeNothing(t *testing.T) {
	s := sqliteSite(t).withPrizes()
	before := s.admin("GET", "/boards/prize", "").body
	for body, field := range map[string]string{
		`{"bands":[{"name":"a","toRank":3},{"name":"b","toRank":2}]}`: "bands[1].toRank",
		`{"bands":[{"name":"a","toRank":1,"prize":-1}]}`:              "bands[0].prize",
		`{"bands":[{"name":"a","toRank":1,"prize":0.00001}]}`:         "bands[0].prize",
		`{"bands":[{"name":"a","toRank":1.5}]}`:                       "bands[0].toRank",
		`{"bands":[{"name":"a","toRank":1,"price":5}]}`:               "price",
		`{"bands":[{"name":"a","toRank":9,"prize":9e14}]}`:            "bands",
		`{"bands":[null]}`:      "bands[0]",
		`{"bands":{"a":1}}`:     "bands",
		`{"prizeTies":"split"}`: "prizeTies",
	} {
		s.call("PUT", "/boards/prize", adminToken, body).blames(field)
	}
	same(t, "sent back", s.admin("PUT", "/boards/prize", before).body, before)
	same(t, "after the rules are replaced", s.admin("PUT", "/boards/prize", marchSeason).body, before)
	same(t, "once removed", strings.Contains(s.admin("PUT", "/boards/prize", `{"bands":[]}`).body, "bands"), false)
}

func TestAwardsFollowRevisionsAndSayWhatChanged(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPrizes(points("A=9 B=7 C=5 D=3 E=1")...)
		s.get(seasonAwards, adminToken).is(409, "period_not_finalized")
		s.endSeason()
		const first = "1 160: 1:A:gold=100(100) 2:B:silver=50(50) 3:C:bronze=10(10)"
		same(t, "finalized", s.awards("").String(), first)

		s.admin("PUT", "/boards/prize", `{"bands":[{"name":"gold","toRank":1,"prize":70},{"name":"silver","toRank":2,"prize":50},{"name":"rest","minScore":0}]}`)
		s.hide("A")
		s.send(dated("2026-03-11T13:00:00Z", scored("E", "5"))...)
		s.refresh()
		s = s.restart()
		same(t, "until it is revised", s.awards("").String(), first)
		s.wins("prize", "", "B:silver=50 C:bronze=10 D:-=- E:-=-")
		s.wins("my-rank?board=prize", as("A"), "A:-=-")

		s.admin("POST", seasonRevise, "")
		same(t, "revised", s.awards("").String(), "2 120: 1:B:gold=70(20) 2:E:silver=50(50) 0:A:-=0(-100) 3:C:rest=0(-10)")
		same(t, "the first revision", s.awards("?revision=1").String(), first)
		page := s.awards("?offset=1&limit=2")
		same(t, "a page", fmt.Sprint(page, page.TotalCount, page.HasMore), "2 120: 2:E:silver=50(50) 0:A:-=0(-100) 4 true")
		same(t, "past the end", len(s.awards("?offset=9").Awards), 0)
		_, old := s.exported("prize", "season&revision=1")
		same(t, "its export", strings.Contains(old.body, `"band":"gold","prize":100`), true)
		for name, total := range map[string]string{"finalized": "160", "revised": "120"} {
			events := s.admin("GET", "/published-events", "").body
			_, after, _ := strings.Cut(events, `"period.`+name+":prize:")
			_, after, _ = strings.Cut(after, `"prizeTotal":`)
			same(t, "the event's prizeTotal when "+name, after[:min(3, len(after))], total)
		}
		same(t, "verify", strings.Contains(s.admin("POST", "/maintenance/verify", "").body, `"ok":true`), true)

		s.get(seasonAwards+"?revision=3", adminToken).is(404, "revision_not_found")
		s.get(seasonAwards+"?format=pdf", adminToken).blames("format")
		s.get(seasonAwards+"?bom=true", adminToken).blames("bom")
		s.get("/boards/prize/periods/soon/awards", adminToken).blames("period")
		s.get("/boards/none/periods/season/awards", adminToken).is(404, "board_not_found")
		s.get(seasonAwards, as("B")).is(403, "")
	})
}

func TestAPrizeTotalBeyondAnyAmountIsExact(t *testing.T) {
	s := sqliteSite(t).withPrizes(points("A=1 B=1 C=1")...)
	s.admin("PUT", "/boards/prize", `{"bands":[{"name":"all","minScore":0,"prize":899999999999999.9999}]}`)
	s.endSeason()
	same(t, "prizeTotal", s.awards("").PrizeTotal, "2699999999999999.9997")
}

func TestDownloadedAwardsKeepIdsAndNamesExactly(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPrizes(append(points("007=9 +8613812345678=7 110101199003071234=5"), named("007", "张三"))...)
		s.endSeason()
		const want = "userId,rank,band,prize,change,nickname\n007,1,gold,100,100,张三\n+8613812345678,2,silver,50,50,\n110101199003071234,3,bronze,10,10,\n"
		same(t, "CSV", s.admin("GET", seasonAwards+"?format=csv", "").body, want)
		same(t, "with its mark", s.admin("GET", seasonAwards+"?format=csv&bom=true", "").body, "\xef\xbb\xbf"+want)

		reply := s.open("GET", seasonAwards+"?format=xlsx", adminToken, "")
		defer reply.Body.Close()
		book := sure(excelize.OpenReader(reply.Body))
		for i, row := range sure(book.GetRows("Sheet1")) {
			same(t, "a row", strings.Join(row, ","), strings.TrimSuffix(strings.Split(want, "\n")[i], ","))
		}
		for _, cell := range []string{"A2", "A3", "A4"} {
			same(t, cell+" is text", sure(book.GetCellType("Sheet1", cell)), excelize.CellTypeInlineString)
		}
	})
}

func TestAReaderShowsTheSameAwardsWithOrWithoutRedis(t *testing.T) {
	site, redis := postgresSite(t), servertest.OwnRedis(t)
	p := startPair(site, "--redis-url="+redis.URL(), "--finalize-grace=0s")
	const bands = `"bands":[{"name":"a","toRank":2,"prize":100},{"name":"b","topPercent":50,"prize":7},{"name":"c","minScore":3,"prize":0}]`
	slugs := []string{"prize"}
	p.full.admin("PUT", "/boards/prize", marchSeason)
	p.full.admin("PUT", "/boards/prize", "{"+podium+"}")
	for _, ties := range []string{"shared", "dense", "earliest"} {
		for _, order := range []string{"asc", "desc"} {
			p.full.admin("PUT", "/boards/"+ties+order, fmt.Sprintf(`{"metric":"points","formula":"sum","window":"all","ties":%q,"order":%q,%s}`, ties, order, bands))
			slugs = append(slugs, ties+order)
		}
	}
	p.full.send(points("A=9 B=7 C=7 D=7 E=3 F=3 G=0 H=0 I=0")...)
	p.full.endSeason()
	p.full.admin("PUT", "/boards/prize", "{"+bands+"}")
	p.full.refresh()
	agreeOnLists := func(slugs []string) {
		for _, slug := range slugs {
			for offset := range 9 {
				p.agree("", fmt.Sprintf("/%s?limit=%d&offset=%d", slug, 1+offset%3, offset), "/"+slug)
			}
		}
	}
	agreeOnLists(slugs)
	p.reader.wins("prize?limit=2", "", "A:gold=100 B:silver=20")
	for member := range strings.FieldsSeq("A C F I nobody") {
		p.agree(as(member), "/my-rank", "/densedesc/around-me?radius=1")
	}
	sure(0, redis.Stop())
	agreeOnLists(slugs[1:])
}
