package httpapi

import (
	"math"
	"net/http"
	"time"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

func (s *server) event(c *call) error {
	found, live, err := s.Full.Query.Event(c.ctx(), c.path("id"))
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		e.text(`{"id":`, found.ID)
		e.text(`,"type":`, found.Kind.String())
		e.text(`,"occurredAt":`, found.At.Time().Format(time.RFC3339Nano))
		e.flag(`,"live":`, live)
		e.eventFields(found)
		e.raw("}")
	})
}

func (e *encoder) eventFields(of *event.Event) {
	if of.Kind == event.Retraction {
		e.text(`,"targetId":`, of.Target)
		return
	}
	e.text(`,"userId":`, string(of.User))
	switch of.Kind {
	case event.Referral:
		e.text(`,"referrerId":`, string(of.Other))
	case event.Score:
		e.amount(`,"amount":`, of.Amount)
		e.text(`,"metric":`, of.Metric)
	case event.Friendship:
		e.text(`,"friendId":`, string(of.Other))
		e.flag(`,"linked":`, of.On)
	default:
		if e.flag(`,"erased":`, of.Card == nil); of.Card != nil {
			e.card(",", of.Card)
		}
	}
	if of.Target != "" {
		e.text(`,"replaces":`, of.Target)
	}
}

func (e *encoder) card(before string, card *event.Card) {
	e.text(before+`"nickname":`, card.Nickname)
	e.text(`,"avatar":`, card.Avatar)
	e.text(`,"provinceCode":`, card.Province)
	e.text(`,"cityCode":`, card.City)
}

func (s *server) totals(c *call) error {
	q := query.TotalsQuery{Metric: c.text("metric"), From: c.date("from"), To: c.date("to"), Page: c.page(1000, 10_000)}
	if c.wrong != nil {
		return c.wrong
	}
	c.patiently()
	totals, err := s.Full.Query.Totals(c.ctx(), q)
	return reply(c, http.StatusOK, totals, err)
}

func (s *server) member(c *call) error {
	id := c.pathMember()
	if c.wrong != nil {
		return c.wrong
	}
	m, err := s.Full.Query.Member(id)
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		e.text(`{"userId":`, string(m.ID))
		e.text(`,"referrerId":`, string(m.Referrer))
		e.text(`,"referralEventId":`, m.ReferralEventID)
		e.flag(`,"hidden":`, m.Hidden)
		e.flag(`,"erased":`, m.Erased)
		if m.Card == nil {
			e.raw(`,"profile":null}`)
			return
		}
		e.card(`,"profile":{`, m.Card)
		e.text(`,"occurredAt":`, m.ProfiledAt.Format(time.RFC3339Nano))
		e.raw("}}")
	})
}

func (s *server) published(c *call) error {
	after, limit := c.number("after", 0, 0, math.MaxInt), c.number("limit", 1000, 1, 1000)
	if c.wrong != nil {
		return c.wrong
	}
	events, err := s.Full.Tables.Outbox.After(c.ctx(), int64(after), limit)
	return reply(c, http.StatusOK, map[string][]store.Published{"events": events}, err)
}
