package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"leaderboard/internal/testkit/naive"
)

func residing(member, province, city string) naive.Event {
	e := named(member, "")
	e.ProvinceCode, e.CityCode = province, city
	return e
}

// workbookColumn spells one column of a workbook, with each text cell in quotes.
func workbookColumn(file, name string) string {
	book := sure(excelize.OpenReader(strings.NewReader(file)))
	defer func() { _ = book.Close() }()
	rows := sure(book.GetRows("Sheet1"))
	column := slices.Index(rows[0], name)
	var cells []string
	for i, row := range rows[1:] {
		text := row[column]
		if sure(book.GetCellType("Sheet1", sure(excelize.CoordinatesToCellName(column+1, i+2)))) == excelize.CellTypeInlineString {
			text = `"` + text + `"`
		}
		cells = append(cells, text)
	}
	return strings.Join(cells, " ")
}

func TestIdsAndNamesReachASpreadsheetExactlyAsStored(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("007=30.5 +8613812345678=20 110101199003074518=-10")
		s.send(named("007", "张三"), named("+8613812345678", "=1+1"), named("110101199003074518", "李四"))
		const export = "/leaderboard/points/export?format="

		path := filepath.Join(t.TempDir(), "points.xlsx")
		status, _, stderr := s.command("export", "points", "--url", s.url, "--token", adminToken, "--output", path)
		same(t, "the command", fmt.Sprint(status, " ", stderr), "0 entries: 3\n")
		for _, file := range []string{s.admin("GET", export+"xlsx", "").body, string(sure(os.ReadFile(path)))} {
			same(t, "ids", workbookColumn(file, "userId"), `"007" "+8613812345678" "110101199003074518"`)
			same(t, "names", workbookColumn(file, "nickname"), `"张三" "=1+1" "李四"`)
			same(t, "scores", workbookColumn(file, "effectiveScore"), "30.5 20 -10")
		}

		plain := s.admin("GET", export+"csv", "").body
		same(t, "plain CSV has no mark", strings.HasPrefix(plain, "displayPosition,"), true)
		same(t, "CSV with a mark", s.admin("GET", export+"csv&bom=true", "").body, "\ufeff"+plain)
		_, stdout, _ := s.command("export", "points", "--url", s.url, "--token", adminToken, "--bom")
		same(t, "the command's", stdout, "\ufeff"+plain)
	})
}

func TestAnExportOfARegionIsRankedWithinIt(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("A=40 B=30 C=20 D=10")
		s.define("days", pointsBy("day", "UTC"))
		s.send(residing("A", "11", "1101"), residing("B", "44", "4401"), residing("C", "44", "4403"))
		check := func() {
			t.Helper()
			for region, want := range map[string]string{"province=44": "1:B=30 2:C=20", "city=4403": "1:C=20", "city=none": ""} {
				entries, reply := s.exported("days", "2026-03-11&"+region)
				same(t, reply.header.Get("X-Status")+" "+region, entries.String(), want)
				same(t, "a part has no digest", reply.header.Get("X-Digest"), "")
			}
		}
		check()
		s.setClock("2026-03-12T01:00:00Z")
		check()
		s.refresh()
		check()
		s.setClock("2026-03-14T01:00:00Z")
		s.refresh()
		check()
		_, stdout, stderr := s.command("export", "days", "--url", s.url, "--token", adminToken, "--period=2026-03-11", "--province=44")
		same(t, "the command", fmt.Sprint(strings.Count(stdout, "\n"), " ", stderr), "3 entries: 2, revision: 1\n")
	})
}

func TestAnExportRefusesWhatItWouldIgnore(t *testing.T) {
	s := sqliteSite(t).withPoints("A=1")
	for query, field := range map[string]string{
		"bom=true": "bom", "format=xlsx&bom=true": "bom", "format=csv&bom=yes": "bom", "province=1&city=2": "city", "format=pdf": "format",
	} {
		s.get("/leaderboard/points/export?"+query, adminToken).blames(field)
	}
	for flags, cause := range map[string]string{
		"--bom --format=ndjson": "--bom", "--bom --output=points.xlsx": "--bom", "--province=1 --city=2": "--city", "--province=": "--province", "--format=pdf": "--format",
	} {
		status, stdout, stderr := s.command(append([]string{"export", "points", "--url", s.url, "--token", adminToken}, strings.Fields(flags)...)...)
		same(t, flags+" gave "+stderr, fmt.Sprint(status, stdout, strings.Contains(stderr, cause)), "2true")
	}
}

func TestACutWorkbookIsNotSaved(t *testing.T) {
	cut := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total-Count", "2")
		w.Header().Set("Content-Length", "5000")
		_, _ = w.Write([]byte("PK"))
	}))
	defer cut.Close()
	folder := t.TempDir()
	status, _, stderr := sqliteSite(t).command("export", "daily", "--url", cut.URL, "--token", "any", "--output", filepath.Join(folder, "daily.xlsx"))
	same(t, "exit status, with "+stderr, status, 1)
	same(t, "files saved", len(sure(os.ReadDir(folder))), 0)
}
