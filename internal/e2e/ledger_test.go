package e2e

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"leaderboard/internal/testkit/naive"
)

type shownEvent struct {
	ID, Metric, Nickname, RetractedBy, ReplacedBy string
	Live                                          bool
}

type eventPage struct {
	Events     []shownEvent
	NextCursor string
	Position   int
}

func idsOf(events []shownEvent) string {
	return spell(events, func(e shownEvent) string { return e.ID })
}

// eventsOf follows a member's events through every page.
func (s *server) eventsOf(member, query string) (events []shownEvent) {
	s.t.Helper()
	for cursor := ""; ; {
		page := decoded[eventPage](s.get("/members/"+member+"/events?"+query+"&cursor="+cursor, adminToken).ok())
		events, cursor = append(events, page.Events...), page.NextCursor
		if cursor == "" {
			return events
		}
	}
}

// feedOf follows the log's events through every page.
func (s *server) feedOf(limit int) (events []shownEvent) {
	s.t.Helper()
	for after := 0; ; {
		page := decoded[eventPage](s.get(fmt.Sprintf("/events?after=%d&limit=%d", after, limit), adminToken).ok())
		events, after = append(events, page.Events...), page.Position
		if len(page.Events) < limit {
			return events
		}
	}
}

func withID(id string, e naive.Event) naive.Event {
	e.ID = id
	return e
}

func replacement(id, target string, e naive.Event) naive.Event {
	e.ID, e.Replaces, e.OccurredAt = id, target, instant("2026-03-11T08:00:00Z")
	return e
}

func retraction(id, target string) naive.Event {
	return naive.Event{ID: id, Type: "retraction", TargetID: target}
}

// fillIndex sends enough of other members' scores to be worth indexing, and waits
// until the index covers them.
func (s *server) fillIndex() {
	s.t.Helper()
	var events []naive.Event
	for i := range 600 {
		events = append(events, scored(fmt.Sprint("other", i), "1"))
	}
	end := s.post(events...).ok().position()[1]
	db := s.database()
	defer db.Close()
	eventually(s.t, "the index covers the log", func() bool {
		var covered string
		sure(0, db.QueryRowContext(s.t.Context(), `SELECT coalesce(max(last_position), 0) FROM member_index`).Scan(&covered))
		return covered == end
	})
}

func TestAMembersEventsAreTheSameIndexedOrNotAndOnEveryInstance(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.send(retraction("early", "void"), withID("join", referred("A", "B")), withID("card", named("A", "Ann")))
		s.send(withID("order", scored("A", "5")), withID("theirs", scored("B", "1")), withID("direct", referred("C", "A")))
		same(t, "before any index", idsOf(s.eventsOf("A", "")), "order card join")
		s.fillIndex()
		s.send(withID("void", scored("A", "9")), withID("friend", befriended("B", "A")), retraction("refund", "order"))
		s.send(retraction("again", "order"))
		s.send(replacement("given", "theirs", scored("A", "1")))
		s.hide("A")

		const want = "given again refund friend void order card join early"
		check := func(when string, s *server) {
			for _, limit := range []string{"1", "2", "100"} {
				same(t, when+", in pages of "+limit, idsOf(s.eventsOf("A", "limit="+limit)), want)
			}
			same(t, when+", B's", idsOf(s.eventsOf("B", "")), "given friend theirs")
		}
		check("partly indexed", s)
		s.fillIndex()
		check("indexed", s)
		s = s.restart()
		check("after a restart", s)
		if site.databaseURL != "" {
			check("on another instance", site.start())
		}
		site.tamper(`DELETE FROM member_index`)
		check("with the index gone", s)
		s.fillIndex()
		check("indexed again", s)

		s.admin("DELETE", "/members/A", "")
		same(t, "an erased profile", s.eventsOf("A", "type=profile")[0], shownEvent{ID: "card", Live: true})
	})
}

func TestTheIndexOfAnotherLogIsNotTrusted(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		kept := s.post(withID("kept", scored("A", "1"))).ok().position()[1]
		s.send(withID("lost", scored("A", "1")))
		s.fillIndex()
		s.stop()
		site.tamper(`DELETE FROM event_log WHERE first_position > ` + kept)
		site.tamper(`DELETE FROM event_index WHERE chunk > ` + kept)

		s = site.start()
		s.send(withID("b", scored("B", "1")))
		s.send(withID("new", scored("A", "1")))
		same(t, "at once", idsOf(s.eventsOf("A", "")), "new kept")
		s.fillIndex()
		same(t, "once indexed", idsOf(s.eventsOf("A", "")), "new kept")
		same(t, "another member's", idsOf(s.eventsOf("B", "")), "b")
	})
}

func TestAMembersEventsAreFilteredByTypeMetricAndTime(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start("--time-zone=Asia/Shanghai")
		s.send(slices.Concat(
			dated("2026-03-09T15:59:59Z", withID("9th", planted("A", 1))),
			dated("2026-03-09T16:00:00Z", withID("10th", scored("A", "1")), withID("card", named("A", "Ann"))),
			dated("2026-03-10T16:00:00Z", withID("11th", scored("A", "1")), referred("B", "root")),
		)...)
		for query, want := range map[string]string{
			"type=score": "11th 10th 9th", "type=profile": "card", "type=retraction": "", "metric=points&limit=1": "11th 10th", "metric=planting": "9th",
			"from=2026-03-10": "11th card 10th", "to=2026-03-10": "card 10th 9th", "from=2026-03-10&to=2026-03-10&type=score": "10th",
			"from=2026-03-10T00:00:00+08:00&to=2026-03-10T16:00:00Z": "card 10th",
		} {
			same(t, query, idsOf(s.eventsOf("A", query)), want)
		}
		for query, field := range map[string]string{
			"type=order": "type", "cursor=x": "cursor", "cursor=-1": "cursor", "from=yesterday": "from", "to=9999-01-01": "to",
			"from=2026-03-11&to=2026-03-10": "to", "limit=0": "limit", "metric=%00": "metric",
		} {
			s.get("/members/A/events?"+query, adminToken).blames(field)
		}
		same(t, "one who has only referred", len(s.eventsOf("root", "")), 0)
		s.get("/members/nobody/events", adminToken).is(404, "member_not_found")
	})
}

func TestEachEventShowsOnceWithWhatRetractedOrReplacedIt(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s, score := site.start(), scored("A", "2")
		for _, e := range []naive.Event{
			withID("a", score), replacement("a2", "a", score), replacement("a3", "a", score), retraction("ra", "a"), replacement("a4", "a", score),
			withID("b", score), replacement("b2", "b", score),
			retraction("rc", "c"), replacement("c2", "c", score), withID("c", score),
			replacement("d2", "d", planted("A", 2)), withID("d", score),
			withID("j", referred("A", "B")), replacement("j2", "j", referred("A", "C")), retraction("rj", "j2"),
		} {
			s.send(e)
			s.hide("somebody")
		}
		fates := func(events []shownEvent) string {
			return spell(events, func(e shownEvent) string {
				same(t, "as looked up by id", decoded[shownEvent](s.get("/events/"+e.ID, adminToken).ok()), e)
				same(t, e.ID+" is live", e.Live, e.RetractedBy+e.ReplacedBy == "")
				return strings.TrimSuffix(e.ID+":"+cmp.Or(e.ReplacedBy, "-")+","+cmp.Or(e.RetractedBy, "-"), ":-,-")
			})
		}
		const want = "a:a2,ra a2:a3,ra a3:-,ra ra a4:-,ra b:b2,- b2 rc c2:-,rc c:-,rc d2 d:d2,- j:j2,- j2:-,rj rj"
		for _, limit := range []int{1, 4, 1000} {
			same(t, "the feed", fates(s.feedOf(limit)), want)
		}
		own := s.eventsOf("A", "limit=3")
		slices.Reverse(own)
		same(t, "the member's", fates(own), want)
		same(t, "a metric that came later", idsOf(s.eventsOf("A", "metric=points&limit=1")[:2]), "d d2")
		same(t, "the metric that was assumed", idsOf(s.eventsOf("A", "metric=planting")), "")

		beyond := s.get("/events?after=1000000", adminToken).ok()
		same(t, "past the end", fmt.Sprint(decoded[eventPage](beyond)), "{[]  "+beyond.position()[1]+"}")
		s.get("/events?after=-1", adminToken).blames("after")
	})
}

func TestMembersAreFoundByAPartOfTheirIDOrNicknameInAnyCase(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.send(scored("joanna", "1"), named("7", "ANNA"), named("8", "Ärger 张三"), named("9", "Hanna"), scored("anna", "1"), named("10", "100%"))
		s.admin("DELETE", "/members/9", "")
		search := func(text, page string) string {
			found := decoded[struct {
				Members    []struct{ UserID string }
				TotalCount int
			}](s.get("/members?q="+url.QueryEscape(text)+page, adminToken).ok())
			return fmt.Sprint(found.Members, found.TotalCount)
		}
		same(t, "the exact id comes first", search("anna", ""), "[{anna} {joanna} {7}] 3")
		same(t, "a page", search("anna", "&limit=1&offset=1"), "[{joanna}] 3")
		same(t, "another case", search("äRG", ""), "[{8}] 1")
		same(t, "Chinese", search("三", ""), "[{8}] 1")
		same(t, "no wildcard", search("%", ""), "[{10}] 1")
		same(t, "an erased nickname", search("Hanna", ""), "[] 0")
		same(t, "no text", search("", "&limit=2"), "[{joanna} {7}] 6")
		s.get("/members?q=%ff", adminToken).blames("q")
	})
}
