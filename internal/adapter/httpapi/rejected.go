package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"

	"leaderboard/internal/app/admin"
	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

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
	act := admin.Act{Actor: c.caller.ID, Action: "rejected-events.retry", Target: filter.Code}
	retried, err := s.Full.Ingest.Retry(c.ctx(), filter, func(ctx context.Context, tx store.Tables, part ingest.Retried) error {
		details, err := json.Marshal(part)
		if err != nil {
			return err
		}
		return s.Full.Admin.Note(act, details)(ctx, tx)
	})
	return reply(c, http.StatusOK, retried, err)
}
