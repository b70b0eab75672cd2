package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
)

type auditedAction struct {
	Action, Target string
	Changes        json.RawMessage
}

func (s *server) audited(query string) []auditedAction {
	s.t.Helper()
	page := decoded[struct {
		Entries    []auditedAction
		TotalCount int
	}](s.get("/audit?"+query, adminToken).ok())
	same(s.t, "the count for "+query, page.TotalCount, len(page.Entries))
	return page.Entries
}

func TestTheAuditTrailIsFilteredByActorActionTargetAndTime(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.start()
		s.hide("A")
		site.setClock("2026-03-12T00:00:00Z")
		s.call("PUT", "/members/B/hidden", tokenFor("mod", "admin"), "").ok()
		site.setClock("2026-03-13T09:00:00Z")
		s.admin("DELETE", "/members/A/hidden", "")
		for query, want := range map[string]string{
			"actor=mod": "hide:B", "action=member.hide": "hide:B hide:A", "target=A": "unhide:A hide:A", "actor=root&action=member.hide": "hide:A",
			"from=2026-03-12": "unhide:A hide:B", "to=2026-03-12": "hide:B hide:A", "to=2026-03-12T00:00:00Z": "hide:A", "actor=nobody": "",
			"from=2026-03-12T08:00:00%2B08:00&to=2026-03-13T09:00:00Z": "hide:B",
		} {
			same(t, query, spell(s.audited(query), func(a auditedAction) string { return a.Action[len("member."):] + ":" + a.Target }), want)
		}
		s.get("/audit?from=soon", adminToken).blames("from")
		s.get("/audit?from=2026-03-13&to=2026-03-01", adminToken).blames("to")
		s.get("/audit?actor=%00", adminToken).blames("actor")
	})
}

func TestTheAuditTrailHasEachChangedFieldsOldAndNewValue(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPoints("A=1")
		s.admin("POST", "/virtual-accounts", `{"displayName":"Seat","maxScore":9}`)
		changes := func(method, path, body string) json.RawMessage {
			s.admin(method, path, body)
			return s.audited("")[0].Changes
		}
		for _, step := range [][4]string{
			{"POST", "/leaderboard/config/display-limit", `{"limit":7}`, `{"displayLimit":{"old":100,"new":7}}`},
			{"POST", "/leaderboard/config/display-limit", `{"limit":7}`, `{}`},
			{"POST", "/leaderboard/config/switch", `{"type":"weekly","enabled":false}`, `{"enabled":{"old":true,"new":false}}`},
			{"PUT", "/boards/points", `{"ties":"dense","hold":true}`, `{"hold":{"old":false,"new":true},"ties":{"old":"shared","new":"dense"}}`},
			{"PUT", "/boards/daily", `{"countOwn":true}`, `{"countOwn":{"old":null,"new":true}}`},
			{"PATCH", "/virtual-accounts/1", `{"displayName":"Chair"}`, `{"displayName":{"old":"Seat","new":"Chair"}}`},
			{"PUT", "/members/A/hidden", "", `{"hidden":{"old":false,"new":true}}`},
			{"DELETE", "/members/A", "", `{"erased":{"old":false,"new":true}}`},
		} {
			same(t, fmt.Sprint(step[:3]), string(changes(step[0], step[1], step[2])), step[3])
		}
		for path, want := range map[string][2]string{"/boards/points": {"metric", "points"}, "/virtual-accounts/1": {"displayName", "Chair"}} {
			var fields map[string]json.RawMessage
			sure(0, json.Unmarshal(changes("DELETE", path, ""), &fields))
			same(t, "deleting "+path, string(fields[want[0]]), `{"old":"`+want[1]+`","new":null}`)
		}
	})
}

func TestTheAuditTrailShowsWhatRevisingChanged(t *testing.T) {
	onBothStores(t, func(t *testing.T, site *site) {
		s := site.withPaidBoard(marchSeason)
		s.hide("A")
		s.admin("POST", "/boards/prize/periods/season/revise", "")
		var fields map[string]json.RawMessage
		sure(0, json.Unmarshal(s.audited("action=period.revise&target=prize/season")[0].Changes, &fields))
		same(t, "revision", string(fields["revision"]), `{"old":1,"new":2}`)
		same(t, "the digest changed", fields["digest"] != nil, true)
	})
}
