package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"leaderboard/internal/testkit/naive"
)

type shownAccount struct {
	ID                               json.Number
	AccountType, DisplayName         string
	MinScore, MaxScore, CurrentScore naive.Amount
	UsdtBalance, HashpowerBalance    string
	IsActive                         bool
	Boards                           []string
}

func (s *server) accounts() []shownAccount {
	s.t.Helper()
	return decoded[struct{ Accounts []shownAccount }](s.admin("GET", "/virtual-accounts", "")).Accounts
}

// addAccount returns the path of a new ranking account. extra is more JSON
// fields, each after a comma.
func (s *server) addAccount(name string, score int, extra string) string {
	s.t.Helper()
	body := fmt.Sprintf(`{"accountType":"RANKING_VIRTUAL","displayName":%q,"minScore":1,"maxScore":99,"currentScore":%d%s}`, name, score, extra)
	return "/virtual-accounts/" + decoded[shownAccount](s.admin("POST", "/virtual-accounts", body)).ID.String()
}

func TestVirtualAccountsMoveDisplayPositionsOnly(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=30 B=20 C=10")
	s.define("custom", naive.Board{Formula: "team", Window: "day", TimeZone: "UTC"})
	s.addAccount("Idle", 98, `,"isActive":false`)
	s.admin("POST", "/virtual-accounts", `{"accountType":"HEADQUARTERS","displayName":"Head office","minScore":97,"maxScore":97}`)
	s.addAccount("Tied", 20, "")
	s.addAccount("Top", 50, `,"boards":["daily"]`)
	s.addAccount("Third", 60, "")
	const real = "1:A=30 2:B=20 3:C=10"
	s.shows("daily", real)

	s.configure("virtual-ranking", `{"enabled":true,"accountCount":2}`)
	s.shows("daily", "0:Top=50 1:A=30 2:B=20 0:Tied=20 3:C=10")
	s.shows("daily?limit=2&offset=3", "0:Tied=20 3:C=10")
	s.shows("weekly", "1:A=30 2:B=20 0:Tied=20 3:C=10")
	s.shows("daily?includeVirtual=false", real)
	s.shows("custom", real)
	list := s.list("daily")
	same(t, "positions", spell(list.Rankings, positionOf), "1 2 3 4 5")
	same(t, "totalCount", list.TotalCount, 3)
	for _, e := range list.Rankings {
		same(t, e.String()+" is marked", e.IsVirtual, e.UserID == "")
		same(t, e.String()+" has a ref", e.Ref != "", true)
	}
	same(t, "positions without them", spell(s.list("daily?includeVirtual=false").Rankings, positionOf), "1 2 3")
	c := s.myRank("C", "daily")
	same(t, "C's rank, position, count and gap", fmt.Sprint(c.Rank, c.DisplayPosition, c.TotalCount, c.ToNextRank), "3 5 3 10")
	around := s.listAs("C", "daily/around-me?radius=1").Rankings
	same(t, "C's position in around-me", around[len(around)-1].DisplayPosition, 5)

	s.configure("display-limit", `{"limit":2}`)
	s.shows("daily", "0:Top=50 1:A=30")
}

func TestVirtualAccountsNeverReachAReward(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=30")
	s.addAccount("Top", 50, "")
	s.configure("virtual-ranking", `{"enabled":true,"accountCount":1}`)
	s.shows("daily", "0:Top=50 1:A=30")
	s.refresh()
	open, _ := s.exported("daily", "2026-03-11")
	same(t, "export", open.String(), "1:A=30")
	same(t, "published", spell(s.published("refreshed"), func(e outboxEvent) string { return e.Data.Rankings.String() }), "1:A=30 1:A=30 1:A=30")

	s.setClock("2026-03-13T00:01:00Z")
	s.refresh()
	s.shows("daily?period=2026-03-11", "1:A=30")
	same(t, "final count", s.published("period.finalized")[0].Data.TotalCount, 1)
}

func TestAVirtualAccountIsCreatedChangedAndDeleted(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.configure("virtual-ranking", `{"enabled":true,"accountCount":5}`)
		path := s.addAccount("Pace", 50, `,"usdtBalance":"123456789012.12345678","hashpowerBalance":"0.1"`)
		s.admin("PATCH", path, `{"currentScore":60}`)
		s.call("PATCH", path, adminToken, `{"currentScore":100}`).blames("currentScore")
		s.call("PATCH", path, adminToken, `{"minScore":100}`).blames("minScore")

		s = s.restart()
		a := decoded[shownAccount](s.admin("GET", path, ""))
		same(t, "account", fmt.Sprintln(a.DisplayName, a.CurrentScore, a.UsdtBalance, a.HashpowerBalance, a.IsActive, a.Boards),
			"Pace 60 123456789012.12345678 0.1 true [daily weekly monthly]\n")
		s.shows("daily", "0:Pace=60")

		s.admin("DELETE", path, "")
		s.shows("daily", "")
		s.get(path, adminToken).is(404, "")
		s.call("PATCH", path, adminToken, `{"isActive":true}`).is(404, "")
		s.call("DELETE", path, adminToken, "").is(404, "")
	})
}

func TestGeneratedAccountsHaveSystemNamesAndScoresInRange(t *testing.T) {
	s := sqliteSite(t).start()
	for range 2 {
		s.admin("POST", "/virtual-accounts/generate", `{"count":10,"minScore":5,"maxScore":8}`)
	}
	names := map[string]bool{}
	for _, a := range s.accounts() {
		names[a.DisplayName] = true
		name := strings.ToLower(a.DisplayName)
		same(t, name+" is plainly not a person", strings.Contains(name, "system") || strings.Contains(name, "virtual"), true)
		same(t, "type", a.AccountType, "RANKING_VIRTUAL")
		same(t, a.CurrentScore.String()+" is in range", a.CurrentScore >= 5*naive.Unit && a.CurrentScore <= 8*naive.Unit, true)
	}
	same(t, "different names", len(names), 20)
}

func TestVirtualAccountsAreListedWholeOrByThePage(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.admin("POST", "/virtual-accounts/generate", `{"count":150,"minScore":1,"maxScore":9}`)
		same(t, "all", len(s.accounts()), 150)
		page := decoded[struct {
			Accounts   []shownAccount
			TotalCount int
		}](s.admin("GET", "/virtual-accounts?limit=2&offset=140", ""))
		same(t, "a page", fmt.Sprint(spell(page.Accounts, func(a shownAccount) string { return a.ID.String() }), " of ", page.TotalCount), "141 142 of 150")
	})
}
