package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"leaderboard/internal/testkit/naive"
)

func teamFigures(e shownEntry) string {
	return fmt.Sprintf("%s-%s=%s", e.TotalTeamPlanting, e.MaxDirectTeamPlanting, e.EffectiveScore)
}

func TestEventsSentTwiceCountOnce(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		events := []naive.Event{
			referred("A", "R"), referred("B", "R"), referred("C", "A"), planted("A", 10), planted("B", 5), planted("C", 7),
		}
		first := decoded[receipt](s.post(append(events, events[3])...).ok())
		same(t, "accepted, duplicates", fmt.Sprint(first.Accepted, first.Duplicates), "6 1")

		s = s.restart()
		s.setClock("2026-03-11T13:00:00Z")
		again := decoded[receipt](s.post(events...).ok())
		same(t, "accepted, duplicates", fmt.Sprint(again.Accepted, again.Duplicates), "0 6")
		same(t, "R", teamFigures(s.myRank("R", "daily").shownEntry), "22-17=5")

		a := s.myRank("A", "daily")
		same(t, "A, who has one team", fmt.Sprint(a.Rank, " ", teamFigures(a.shownEntry)), "0 7-7=0")
	})
}

func TestTheLargestTeamIsFoundAgainWhenItShrinks(t *testing.T) {
	s := sqliteSite(t).start()
	sixty := planted("A", 60)
	s.send(referred("A", "R"), referred("B", "R"), referred("C", "R"), planted("R", 999),
		sixty, planted("A", 40), planted("B", 80), planted("C", 50))
	same(t, "before", teamFigures(s.myRank("R", "daily").shownEntry), "230-100=130")
	s.send(retracted(sixty))
	same(t, "after", teamFigures(s.myRank("R", "daily").shownEntry), "170-80=90")
}

func TestAMovedMemberTakesTheirTeamAlong(t *testing.T) {
	s := sqliteSite(t).withLeaders("P=10 Q=10")
	first := referred("M", "P")
	s.send(first, referred("N", "M"), planted("N", 4))
	s.shows("daily", "1:P=14 2:Q=10")

	refusal := decoded[receipt](s.post(referred("M", "Q"))).Rejected[0]
	same(t, "code", refusal.Code, "referrer_conflict")
	same(t, "the message names the first event", strings.Contains(refusal.Message, first.ID), true)

	s.send(replacing(first, referred("M", "Q")))
	s.shows("daily", "1:Q=14 2:P=10")
}

func TestAReferralHoldsWhileAnyLiveEventStatesIt(t *testing.T) {
	s := sqliteSite(t).withLeaders("R=10")
	first, second := referred("M", "R"), referred("M", "R")
	s.send(first, second, planted("M", 4), retracted(first))
	s.shows("daily", "1:R=14")
	s.send(retracted(second))
	s.shows("daily", "1:R=10")
}

func TestCyclesAreRefusedAlikeOverHTTPAndByImport(t *testing.T) {
	s := sqliteSite(t).start()
	a := s.post(referred("A", "A"), referred("B", "A"), referred("C", "B"), referred("A", "C"))
	a.is(422, "")
	got := decoded[receipt](a)
	same(t, "accepted", got.Accepted, 2)
	same(t, "refused", len(got.Rejected), 2)
	for i, r := range got.Rejected {
		same(t, "index and code", fmt.Sprint(r.Index, " ", r.Code), fmt.Sprint(3*i, " referral_cycle"))
	}

	file := filepath.Join(t.TempDir(), "referrals.csv")
	if err := os.WriteFile(file, []byte("userId,referrerId\nX,X\nY,X\nZ,Y\nX,Z\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	status, output := s.importFile(file, "--type", "referral")
	same(t, "exit status of import", status, 1)
	same(t, "import names the cause in "+output, strings.Contains(output, "referral_cycle"), true)
	same(t, "referrers", spell(strings.Fields("A B C X Y Z"), func(m string) string {
		return m + "<" + decoded[struct{ ReferrerID string }](s.admin("GET", "/members/"+m, "")).ReferrerID
	}), "A< B<A C<B X< Y<X Z<Y")
}

func TestMyTeamExplainsTheScore(t *testing.T) {
	s := sqliteSite(t).start()
	s.send(referred("A", "R"), referred("B", "R"), referred("C", "R"), referred("D", "B"),
		planted("A", 80), planted("B", 40), planted("D", 60), planted("C", 50))
	same(t, "teams", s.myTeam("R", "daily/my-team"), "(B=100) A=80 C=50")
	same(t, "second page", s.myTeam("R", "daily/my-team?limit=1&offset=1"), "A=80")
	same(t, "a member with no referrals", s.myTeam("C", "daily/my-team"), "")
	s.send(planted("C", 51))
	same(t, "after C overtakes", s.myTeam("R", "daily/my-team"), "(C=101) B=100 A=80")
}

// myTeam spells the teams that have plantings, with the subtracted one in
// brackets.
func (s *server) myTeam(member, path string) string {
	s.t.Helper()
	type team struct {
		UserID       string
		TeamPlanting naive.Amount
		Subtracted   bool
	}
	teams := decoded[struct{ Teams []team }](s.get("/leaderboard/"+path, as(member)).ok()).Teams
	return strings.TrimSpace(spell(teams, func(t team) string {
		switch {
		case t.TeamPlanting == 0:
			return ""
		case t.Subtracted:
			return fmt.Sprintf("(%s=%s)", t.UserID, t.TeamPlanting)
		}
		return fmt.Sprintf("%s=%s", t.UserID, t.TeamPlanting)
	}))
}
