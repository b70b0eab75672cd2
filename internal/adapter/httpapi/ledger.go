package httpapi

import (
	"math"
	"net/http"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// maxPosition leaves room to count on from any position that a caller gives.
const maxPosition = math.MaxInt / 2

func (s *server) memberEvents(c *call) error {
	q := query.MemberEventsQuery{
		Member: c.pathMember(), Metric: c.filter("metric", 64), From: c.bound("from"), To: c.bound("to"),
	}
	page := s.keyedPage(c, 100, 1000)
	q.Limit = page.Limit
	if page.After != nil {
		q.Before = event.Position(page.After.Number)
	}
	if name := c.text("type"); name != "" {
		kind, err := event.ParseKind(name)
		c.refuse(fault.InField("type", err))
		q.Kind = kind
	}
	if c.paramErr != nil {
		return c.paramErr
	}
	events, next, err := s.Full.Ledger.MemberEvents(c.ctx(), q)
	var cursor *string
	if next != 0 {
		cursor = page.cursorAfter(store.SortKey{Number: int64(next)})
	}
	return reply(c, http.StatusOK, struct {
		Events []eventReply `json:"events"`
		Next   *string      `json:"nextCursor"`
	}{convertAll(events, newEventReply), cursor}, err)
}

func (s *server) eventFeed(c *call) error {
	after, limit := c.number("after", 0, 0, maxPosition), c.number("limit", 1000, 1, 1000)
	if c.paramErr != nil {
		return c.paramErr
	}
	events, reached, err := s.Full.Ledger.EventsAfter(c.ctx(), event.Position(after), limit)
	return reply(c, http.StatusOK, struct {
		Events   []eventReply   `json:"events"`
		Position event.Position `json:"position"`
	}{convertAll(events, newEventReply), reached}, err)
}

func (s *server) searchMembers(c *call) error {
	text, page := c.filter("q", event.MaxNicknameBytes), s.keyedPage(c, 100, 1000)
	if c.paramErr != nil {
		return c.paramErr
	}
	found, count, err := s.Full.Ledger.SearchMembers(text, page.withOneMore())
	found, next := cutPage(&page, found, func(m *query.Member) store.SortKey { return store.SortKey{Text: string(m.ID)} })
	return reply(c, http.StatusOK, struct {
		Members []memberReply `json:"members"`
		Count   int           `json:"totalCount"`
		Next    *string       `json:"nextCursor"`
	}{convertAll(found, newMemberReply), count, next}, err)
}

func (s *server) audit(c *call) error {
	filter := store.ActionFilter{Actor: c.filter("actor", 256), Action: c.filter("action", 256), Target: c.filter("target", 256), Text: c.filter("q", 256)}
	from, to, page := c.bound("from"), c.bound("to"), s.storedPage(c, 100, 1000)
	if c.paramErr != nil {
		return c.paramErr
	}
	// Only bounds need the boards, so the trail can be read while those are loading.
	if from != (query.Bound{}) || to != (query.Bound{}) {
		span, err := s.Full.Ledger.Span(from, to)
		if err != nil {
			return err
		}
		filter.From, filter.To = span.From.Time(), span.To.Time()
	}
	actions, count, err := s.Full.Records.Actions(c.ctx(), filter, page.withOneMore())
	actions, next := cutPage(&page, actions, func(a *store.Action) store.SortKey { return store.SortKey{Number: a.ID} })
	return reply(c, http.StatusOK, struct {
		Entries []store.Action `json:"entries"`
		Count   int            `json:"totalCount"`
		Next    *string        `json:"nextCursor"`
	}{actions, count, next}, err)
}
