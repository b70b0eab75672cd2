package httpapi

import (
	"net/http"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

func (s *server) rejected(c *call) error {
	code, page := c.text("code"), c.page(100, 1000)
	c.refuse(checkCode(code))
	if c.paramErr != nil {
		return c.paramErr
	}
	rejections, count, err := s.Full.Records.Rejections(c.ctx(), code, page)
	return reply(c, http.StatusOK, struct {
		Events []store.Rejection `json:"events"`
		Count  int               `json:"totalCount"`
	}{rejections, count}, err)
}

func checkCode(code string) error {
	if err := event.CheckText(code, 64); err != nil {
		return fault.Invalid("code", err.Error())
	}
	return nil
}

type retryRequest struct {
	IDs  []int64 `json:"ids"`
	Code string  `json:"code"`
}

func (r *retryRequest) check() error {
	if (r.IDs != nil) == (r.Code != "") {
		return fault.Invalid("ids, code", "give one or the other")
	}
	return checkCode(r.Code)
}

func (s *server) retry(c *call) error {
	var request retryRequest
	if err := c.decode(&request); err != nil {
		return err
	}
	c.clearWriteDeadline()
	retried, err := s.Full.Maintenance.Retry(c.ctx(), c.caller.ID, store.RejectionFilter{IDs: request.IDs, Code: request.Code})
	return reply(c, http.StatusOK, wire.Retried(retried), err)
}
