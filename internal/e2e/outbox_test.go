package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

type outboxEvent struct {
	Position int
	ID, Type string
	Data     struct {
		Type, UserID, Digest, ConfigKey        string
		Period                                 shownPeriod
		Rankings                               shownEntries
		TotalCount, Revision, OldRank, NewRank int
		Changes                                struct{ DisplayLimit int }
	}
}

// published pages through the outbox, checks its order and ids, and keeps the
// events whose type ends in suffix.
func (s *server) published(suffix string) (events []outboxEvent) {
	s.t.Helper()
	seen := map[string]bool{}
	for after := 0; ; {
		page := decoded[struct{ Events []outboxEvent }](s.admin("GET", fmt.Sprint("/published-events?after=", after), "")).Events
		if len(page) == 0 {
			return events
		}
		for _, e := range page {
			if e.Position <= after || seen[e.ID] {
				s.t.Fatalf("after position %d comes %+v, out of order or again", after, e)
			}
			after, seen[e.ID] = e.Position, true
			if strings.HasSuffix(e.Type, suffix) {
				events = append(events, e)
			}
		}
	}
}

func TestARefreshPublishesWhatChangedAndNothingElse(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("A=30 B=20 C=10 D=5")
		gone := scored("E", "1")
		s.send(named("A", "Wisteria"), gone)
		s.refresh()
		before := len(s.published(""))
		s.refresh()
		same(t, "events after an idle refresh", len(s.published("")), before)

		s.send(scored("C", "15"), scored("F", "2"), retracted(gone))
		s.refresh()
		var got []string
		for _, e := range s.published("")[before:] {
			same(t, "board and period", e.Data.Type+" "+e.Data.Period.Key, "POINTS all")
			if e.Type == "leaderboard.refreshed" {
				got = append(got, fmt.Sprintf("top of %d: %s", e.Data.TotalCount, e.Data.Rankings))
			} else {
				got = append(got, fmt.Sprintf("%s %d>%d", e.Data.UserID, e.Data.OldRank, e.Data.NewRank))
			}
		}
		slices.Sort(got)
		same(t, "events", strings.Join(got, ", "), "B 2>3, C 3>2, E 5>0, F 0>5, top of 5: 1:A=30 2:C=25 3:B=20 4:D=5 5:F=2")
		same(t, "a nickname is published", strings.Contains(s.admin("GET", "/published-events", "").body, "Wisteria"), false)
	})
}

func TestOnlyTheTopIsPublished(t *testing.T) {
	s := postgresSite(t).withPoints("")
	var scores strings.Builder
	for i := range 1005 {
		fmt.Fprintf(&scores, "m%d=%d ", i+1, 2000-i)
	}
	s.send(points(scores.String())...)
	s.refresh()
	first := len(s.published("ranking.changed"))

	s.send(points("m1001=1.5 m1005=1.5")...)
	s.refresh()
	moves := strings.Fields(spell(s.published("ranking.changed")[first:], func(e outboxEvent) string { return e.Data.UserID }))
	slices.Sort(moves)
	same(t, "who crossed rank 1,000", strings.Join(moves, " "), "m1000 m1001")
	for _, e := range s.published("refreshed") {
		if e.Data.Type == "POINTS" {
			same(t, "entries and count", fmt.Sprint(len(e.Data.Rankings), e.Data.TotalCount), "100 1005")
		}
	}
}

func TestAConfigChangeIsPublished(t *testing.T) {
	s := sqliteSite(t).start()
	s.configure("display-limit", `{"limit":7}`)
	same(t, "changes", spell(s.published("config.updated"), func(e outboxEvent) string {
		return fmt.Sprint(e.Data.ConfigKey != "", e.Data.Changes.DisplayLimit)
	}), "true 7")
}

func TestTheOutboxIsPrunedOfAllButFinalStandings(t *testing.T) {
	site := sqliteSite(t)
	site.setClock("2026-05-31T12:00:00Z")
	s := site.withLeaders("A=1")
	s.refresh()
	oldest := s.published("refreshed")[0].ID
	for range 3 {
		s.advance(8 * 24 * time.Hour)
		s.refresh()
	}
	same(t, "an event past its retention is kept", slices.ContainsFunc(s.published(""), func(e outboxEvent) bool { return e.ID == oldest }), false)
	for _, period := range []string{"DAILY/2026-05-31", "WEEKLY/2026-W22", "MONTHLY/2026-05"} {
		same(t, "events for "+period, strings.Count(s.finalized(), period), 1)
	}
	s.shows("daily?period=2026-05-31", "1:A=1")
}
