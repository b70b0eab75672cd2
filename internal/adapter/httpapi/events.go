package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"time"

	"leaderboard/internal/app/administer"
	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

func (s *server) postEvents(c *call) error {
	body, err := c.read(maxEventsBody)
	if err != nil {
		return err
	}
	result, err := s.Full.Ingest.Submit(body)
	if err != nil {
		return err
	}
	var e encoder
	e.Buf, c.position = make([]byte, 0, 96), result.Position
	e.count(`{"position":`, int(result.Position))
	e.count(`,"accepted":`, result.Accepted)
	e.count(`,"duplicates":`, result.Duplicates)
	each(&e, `,"rejected":`, result.Rejected, func(r *ingest.Refusal) {
		e.count(`{"index":`, r.Index)
		e.text(`,"id":`, r.ID)
		e.text(`,"code":`, r.Code)
		e.text(`,"message":`, r.Message)
		e.raw("}")
	})
	status := http.StatusOK
	if len(result.Rejected) > 0 {
		first := result.Rejected[0]
		status = http.StatusUnprocessableEntity
		e.count(`,"statusCode":`, status)
		e.text(`,"error":`, http.StatusText(status))
		e.text(`,"code":`, first.Code)
		e.text(`,"message":`, fmt.Sprintf("%d refused; the first, at index %d: %s", len(result.Rejected), first.Index, first.Message))
	}
	e.raw("}")
	return c.send(status, e.Buf)
}

func (s *server) ingestInfo(c *call) error {
	daily, err := s.Full.Query.Definition(board.Daily)
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		e.text(`{"timeZone":`, daily.TimeZone)
		e.count(`,"maxEvents":`, event.MaxBatch)
		e.count(`,"maxBodyBytes":`, maxEventsBody)
		e.raw("}")
	})
}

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

func (s *server) rejected(c *call) error {
	filter, page := store.RejectionFilter{Code: c.text("code")}, c.page(100, 1000)
	if c.refuse(checkCode(filter.Code)); c.wrong != nil {
		return c.wrong
	}
	held, count, err := s.Full.Tables.Rejected.List(c.ctx(), filter, page)
	return reply(c, http.StatusOK, struct {
		Events []store.Rejection `json:"events"`
		Count  int               `json:"totalCount"`
	}{held, count}, err)
}

func checkCode(code string) error {
	if err := event.CheckText(code, 64); err != nil {
		return fault.Invalid("code", err.Error())
	}
	return nil
}

func (s *server) retry(c *call) error {
	var filter store.RejectionFilter
	body := c.object()
	if byID, byCode := optional(body, "ids", &filter.IDs), optional(body, "code", &filter.Code); byID == (byCode && filter.Code != "") {
		body.refuse("ids, code", "give one or the other")
	}
	if err := cmp.Or(body.end(), checkCode(filter.Code)); err != nil {
		return err
	}
	c.patiently()
	act := administer.Act{Actor: c.caller.ID, Action: "rejected-events.retry", Target: filter.Code}
	retried, err := s.Full.Ingest.Retry(c.ctx(), filter, func(ctx context.Context, tx store.Tables, part ingest.Retried) error {
		details, err := json.Marshal(part)
		if err != nil {
			return err
		}
		return s.Full.Admin.Note(act, details)(ctx, tx)
	})
	return reply(c, http.StatusOK, retried, err)
}
