package httpapi

import (
	"context"
	"net/http"

	"leaderboard/internal/app/admin"
	"leaderboard/internal/app/store"
)

// note returns the step that audits the caller's act.
func (s *server) note(c *call, action, target string) func(context.Context, store.Tables) error {
	return s.Full.Admin.Note(admin.Act{Actor: c.caller.ID, Action: action, Target: target}, nil)
}

func (s *server) refresh(c *call) error {
	c.patiently()
	if err := s.Full.Admin.Record(c.ctx(), admin.Act{Actor: c.caller.ID, Action: "refresh"}); err != nil {
		return err
	}
	outcome, err := s.Full.Refresh.Refresh(c.ctx())
	return reply(c, http.StatusOK, outcome, err)
}

func (s *server) rebuild(c *call) error {
	c.patiently()
	rebuilt, err := s.Full.Refresh.Rebuild(c.ctx(), s.note(c, "rebuild", ""))
	return reply(c, http.StatusOK, rebuilt, err)
}

func (s *server) verify(c *call) error {
	c.patiently()
	verdict, err := s.Full.Refresh.Verify(c.ctx())
	return reply(c, http.StatusOK, verdict, err)
}

func (s *server) hide(c *call) error {
	id := c.pathMember()
	if c.wrong != nil {
		return c.wrong
	}
	return c.done(s.Full.Admin.Hide(c.ctx(), c.caller.ID, id, c.r.Method == http.MethodPut))
}

func (s *server) erase(c *call) error {
	id := c.pathMember()
	if c.wrong != nil {
		return c.wrong
	}
	return c.done(s.Full.Admin.Erase(c.ctx(), c.caller.ID, id))
}

func (s *server) audit(c *call) error {
	page := c.page(100, 1000)
	if c.wrong != nil {
		return c.wrong
	}
	actions, count, err := s.Full.Tables.Audit.List(c.ctx(), page)
	return reply(c, http.StatusOK, struct {
		Entries []store.Action `json:"entries"`
		Count   int            `json:"totalCount"`
	}{actions, count}, err)
}

func (s *server) overview(c *call) error {
	overview, err := s.Full.Query.Overview(c.ctx())
	return reply(c, http.StatusOK, overview, err)
}
