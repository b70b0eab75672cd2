package e2e

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"leaderboard/internal/testkit/naive"
)

// publicTable reads a CSV file of public data that is kept beside the
// repository, and skips the test without it.
func publicTable(t *testing.T, name string) (path string, rows []map[string]string) {
	path = filepath.Join("..", "..", "..", "shared", "data", name)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		t.Skipf("%s is absent", path)
	}
	records := sure(csv.NewReader(bytes.NewReader(sure(data, err))).ReadAll())
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows = append(rows, row)
	}
	return path, rows
}

// Glottolog (Hammarström, Forkel, Haspelmath, Bank; CC BY 4.0) publishes how
// many languoids lie below each one, which is the team total when each plants once.
func TestGlottologGivesItsPublishedTeamTotals(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		path, rows := publicTable(t, "glottolog-languoid.csv")
		var ids []string
		below := map[string]naive.Amount{}
		for _, row := range rows {
			ids = append(ids, row["id"])
			for _, column := range []string{"child_family_count", "child_language_count", "child_dialect_count"} {
				below[row["id"]] += naive.Amount(sure(strconv.Atoi(row[column]))) * naive.Unit
			}
		}
		same(t, "nodes", len(below), 26285)

		s := site.start()
		for _, args := range [][]string{
			{path, "--type", "referral", "--map", "userId=id", "--map", "referrerId=parent_id"},
			{path, "--type", "score", "--map", "userId=id", "--set", "amount=1", "--set", "occurredAt=2026-03-11T08:00:00Z"},
		} {
			if status, output := s.importFile(args...); status != 0 {
				t.Fatalf("import exited with %d: %s", status, clip(output))
			}
		}
		check := func(s *server) {
			s.shows("daily?limit=3", "1:mala1545=1801 2:clas1257=1480 3:sino1245=1418")
			top := s.list("monthly?limit=1")
			same(t, "the first, and the count", fmt.Sprint(teamFigures(top.Rankings[0]), " ", top.TotalCount), "3929-2128=1801 7921")
			for chunk := range slices.Chunk(ids, 1000) {
				for i, total := range s.teamTotals(chunk) {
					if total != below[chunk[i]] {
						t.Fatalf("%s has a team total of %s, want %s", chunk[i], total, below[chunk[i]])
					}
				}
			}
		}
		check(s)
		check(s.restart())
	})
}

// teamTotals skips the OpenAPI check, which is slow on this many standings.
func (s *server) teamTotals(members []string) []naive.Amount {
	s.t.Helper()
	resp := s.open("POST", "/leaderboard/daily/users", adminToken, `{"userIds":`+asJSON(members)+`}`)
	defer func() { _ = resp.Body.Close() }()
	var reply struct {
		Standings []struct{ TotalTeamPlanting naive.Amount }
	}
	if err := json.NewDecoder(resp.Body).Decode(&reply); err != nil || len(reply.Standings) != len(members) {
		s.t.Fatalf("status %d with %d standings for %d members, %v", resp.StatusCode, len(reply.Standings), len(members), err)
	}
	totals := make([]naive.Amount, len(members))
	for i, standing := range reply.Standings {
		totals[i] = standing.TotalTeamPlanting
	}
	return totals
}

// The goals and awards are from the Fjelstul World Cup Database (© 2023 Joshua
// C. Fjelstul, Ph.D.; CC BY-SA 4.0).
func TestEveryGoldenBootWinnerTopsTheirSeason(t *testing.T) {
	s := postgresSite(t).start()
	_, goals := publicTable(t, "worldcup-goals.csv")
	_, awards := publicTable(t, "worldcup-award-winners.csv")
	var events []naive.Event
	for _, goal := range goals {
		if goal["own_goal"] == "0" {
			events = append(events, dated(goal["match_date"]+"T12:00:00Z", scored(goal["player_id"], "1"))...)
		}
	}
	s.send(events...)

	winners := map[int][]string{}
	for _, award := range awards {
		if award["award_name"] == "Golden Boot" {
			year := sure(strconv.Atoi(award["tournament_id"][len("WC-"):]))
			winners[year] = append(winners[year], award["player_id"])
		}
	}
	same(t, "tournaments", len(winners), 30)
	for year, players := range winners {
		slug, season := fmt.Sprint("cup-", year), pointsBy("season", "UTC")
		season.StartAt = time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)
		season.EndAt = season.StartAt.AddDate(1, 0, 0)
		s.define(slug, season)
		for _, winner := range s.standings(slug, "season", players) {
			same(t, slug+" rank of "+winner.UserID, winner.Rank, 1)
		}
		runnerUp := s.list(slug).Rankings[len(players)]
		same(t, slug+" has others at rank 1", runnerUp.Rank == 1, year == 2010 || year == 2015 || year == 2019)
	}
}
