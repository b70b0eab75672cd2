package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
)

func TestAFailedWriteIsLoggedAsAnErrorWithItsCause(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		b := anyBroker(t)
		s, e := site.withKafka(b, "--log-level=error"), scored("A", "2")
		db := s.database()
		defer func() { _ = db.Close() }()
		sure(db.ExecContext(t.Context(), `ALTER TABLE event_index RENAME TO misplaced`))
		s.post(e).is(http.StatusServiceUnavailable, "database_unavailable")
		b.produce(scored("A", "1"))
		for _, source := range []string{"post /events", "kafka"} {
			eventually(t, "the cause is logged for "+source, func() bool {
				return slices.ContainsFunc(strings.Split(strings.ToLower(s.log.String()), "\n"), func(line string) bool {
					return strings.Contains(line, `"level":"error"`) && strings.Contains(line, source) && strings.Contains(line, "event_index")
				})
			})
		}
		sure(db.ExecContext(t.Context(), `ALTER TABLE misplaced RENAME TO event_index`))
		s.send(e)
		s.comesToShow("points", "1:A=3")
	})
}
