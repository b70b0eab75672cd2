package main

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestAFailedWriteIsLoggedAsAnErrorWithItsCause(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s, e := site.withPoints("A=1"), scored("A", "2")
		db := s.database()
		defer func() { _ = db.Close() }()
		sure(db.ExecContext(t.Context(), `ALTER TABLE event_index RENAME TO misplaced`))
		s.post(e).is(http.StatusServiceUnavailable, "database_unavailable")
		eventually(t, "the cause is logged", func() bool {
			return slices.ContainsFunc(strings.Split(s.log.String(), "\n"), func(line string) bool {
				return strings.Contains(line, `"level":"error"`) && strings.Contains(line, "statement failed") && strings.Contains(line, "event_index")
			})
		})
		sure(db.ExecContext(t.Context(), `ALTER TABLE misplaced RENAME TO event_index`))
		s.send(e)
		s.shows("points", "1:A=3")
	})
}
