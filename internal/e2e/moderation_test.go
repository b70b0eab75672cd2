package e2e

import (
	"bytes"
	"database/sql"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/klauspost/compress/zstd"
	_ "modernc.org/sqlite"
)

func TestAHiddenMemberLeavesEveryUnfinalizedPeriod(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("A=30 B=20")
		s.send(leaders("A=30 B=20")...)
		s.setClock("2026-03-12T12:00:00Z")
		s.send(append(leaders("A=3 B=2"), befriended("A", "B"))...)
		s.refresh()

		s.hide("A")
		gone := func() {
			t.Helper()
			s.shows("daily", "1:B=2")
			s.shows("daily?period=previous", "1:B=20")
			s.shows("weekly", "1:B=22")
			s.shows("points", "1:B=20")
			same(t, "A's own rank", s.myRank("A", "daily").Rank, 0)
			same(t, "B's friends", s.listAs("B", "daily/friends").Rankings.String(), "1:B=2")
		}
		s.shows("daily", "1:B=2")
		s.refresh()
		gone()
		if status, _, stderr := s.command("rebuild", "--url", s.url, "--token", adminToken); status != 0 {
			t.Errorf("rebuild exited with %d: %s", status, stderr)
		}
		gone()
		s = s.restart()
		gone()

		s.admin("DELETE", "/members/A/hidden", "")
		s.shows("daily", "1:A=3 2:B=2")
	})
}

func TestAHiddenMembersPlantingsStillCountForTheirReferrer(t *testing.T) {
	s := sqliteSite(t).withLeaders("R=5")
	s.hide("R1")
	s.shows("daily", "1:R=5")
}

func TestAnErasedProfileIsNowhereInTheDatabase(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		const erased, kept = "Quillfeather", "Marigold"
		s := site.withLeaders("A=30 B=20")
		first, second := named("A", erased), named("A", "Mx "+erased)
		second.Avatar = "https://example.com/" + erased + ".png"
		s.send(first, named("B", kept))
		s.call("PUT", "/leaderboard/daily/likes/B", as("A"), "").ok()
		s.refresh()
		s.setClock("2026-03-13T12:00:00Z")
		s.send(append(leaders("A=3 B=2"), second)...)
		s.refresh()
		s = s.restart()
		s.shows("daily?period=2026-03-11", "1:A=30 2:B=20")
		same(t, "the search finds the nickname beforehand", s.columnsHolding(erased) != "", true)

		s.admin("DELETE", "/members/A", "")
		same(t, "columns that hold the nickname", s.columnsHolding(erased), "")
		again := decoded[receipt](s.post(first, named("A", erased)).ok())
		same(t, "profiles sent later are duplicates", again.Duplicates, 2)
		for range 2 {
			s.shows("daily", "1:B=2")
			for _, path := range []string{
				"/members/A", "/events/" + first.ID, "/events/" + second.ID, "/audit", "/published-events",
				"/leaderboard/daily/users/A", "/leaderboard/daily/export?period=2026-03-11", "/leaderboard/daily?period=2026-03-11",
			} {
				same(t, path+" shows the nickname", strings.Contains(s.get(path, adminToken).body, erased), false)
			}
			s.refresh()
			s = s.restart()
		}
		same(t, "columns that hold the nickname in the end", s.columnsHolding(erased), "")
		same(t, "another member's is kept", s.columnsHolding(kept) != "", true)

		s.stop()
		for _, file := range sure(filepath.Glob(filepath.Join(s.dataDir, "*.*"))) {
			same(t, file+" holds the nickname", holds(sure(os.ReadFile(file)), erased), false)
		}
	})
}

// columnsHolding searches every value of every table.
func (s *site) columnsHolding(text string) string {
	tables := `SELECT table_name FROM information_schema.tables WHERE table_schema = current_schema()`
	if s.databaseURL == "" {
		tables = `SELECT name FROM sqlite_master WHERE type = 'table'`
	}
	db := s.database()
	defer func() { _ = db.Close() }()

	var found []string
	s.eachValue(db, tables, func(_ string, table []byte) {
		s.eachValue(db, `SELECT * FROM "`+string(table)+`"`, func(column string, value []byte) {
			if holds(value, text) {
				found = append(found, string(table)+"."+column)
			}
		})
	})
	return strings.Join(found, " ")
}

func (s *site) eachValue(db *sql.DB, query string, visit func(column string, value []byte)) {
	rows, err := db.QueryContext(s.t.Context(), query)
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	columns := sure(rows.Columns())
	values, targets := make([][]byte, len(columns)), make([]any, len(columns))
	for i := range values {
		targets[i] = &values[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			s.t.Fatal(err)
		}
		for i, value := range values {
			visit(columns[i], value)
		}
	}
	if err := rows.Err(); err != nil {
		s.t.Fatal(err)
	}
}

// holds looks for text in data, and in any zstd frame inside it.
func holds(data []byte, text string) bool {
	if bytes.Contains(data, []byte(text)) {
		return true
	}
	frame := bytes.Index(data, []byte{0x28, 0xb5, 0x2f, 0xfd})
	if frame < 0 {
		return false
	}
	reader := sure(zstd.NewReader(bytes.NewReader(data[frame:]), zstd.WithDecoderConcurrency(1)))
	defer reader.Close()
	inner, _ := io.ReadAll(reader) // Whatever follows the frame is an error here.
	return holds(inner, text) || holds(data[frame+1:], text)
}
