package e2e

import (
	"encoding/csv"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestTheExportCommandWritesTheWholeRanking(t *testing.T) {
	s := sqliteSite(t).withLeaders("A=30 B=20")
	s.send(named("A", "=1+1"))
	export := []string{"export", "daily", "--url", s.url, "--token", adminToken}
	path := filepath.Join(t.TempDir(), "daily.csv")
	status, _, stderr := s.command(append(export, "--output", path)...)
	same(t, "exit status, with "+stderr, status, 0)
	same(t, "summary", stderr, "entries: 2\n")

	saved := string(sure(os.ReadFile(path)))
	records := sure(csv.NewReader(strings.NewReader(strings.TrimPrefix(saved, "\ufeff"))).ReadAll())
	column := func(name string) string {
		return spell(records[1:], func(record []string) string { return record[slices.Index(records[0], name)] })
	}
	same(t, "scores", column("effectiveScore"), "30 20")
	same(t, "a nickname is not a formula", strings.HasPrefix(column("nickname"), "="), false)

	_, stdout, _ := s.command(export...)
	same(t, "standard output", stdout, saved)
	_, stdout, _ = s.command(append(export, "--format=ndjson")...)
	same(t, "JSON lines", strings.Count(stdout, "}\n"), 2)
	status, _, stderr = s.command(append(export, "--period=previous")...)
	same(t, "yesterday", stderr, "entries: 0\n")
	same(t, "yesterday's exit status", status, 0)
}

func TestACutExportLeavesTheOutputFileAsItWas(t *testing.T) {
	cut := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Total-Count", "2")
		_, _ = io.WriteString(w, "rank,userId\n1,A\n")
	}))
	defer cut.Close()
	path := savedFile(t, "yesterday's ranking")
	status, _, stderr := sqliteSite(t).command("export", "daily", "--url", cut.URL, "--token", "any", "--output", path)
	same(t, "exit status", status, 1)
	same(t, "the cause in "+stderr, strings.Contains(stderr, "1 of 2 entries"), true)
	same(t, "the file", string(sure(os.ReadFile(path))), "yesterday's ranking")
	same(t, "files in its folder", len(sure(os.ReadDir(filepath.Dir(path)))), 1)
}
