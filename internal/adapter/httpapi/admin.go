package httpapi

import (
	"context"
	"net/http"

	"leaderboard/internal/app/administer"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
)

func (s *server) config(c *call) error {
	shelf, err := s.Full.Query.Shelf()
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, shelf.Config, nil)
}

func (s *server) switchBoard(c *call) error {
	var name string
	var enabled bool
	body := c.object()
	required(body, "type", &name)
	required(body, "enabled", &enabled)
	if err := body.end(); err != nil {
		return err
	}
	if err := s.Full.Admin.Switch(c.ctx(), c.caller.ID, board.SlugOf(name), enabled); err != nil {
		return err
	}
	return s.config(c)
}

func (s *server) configure(c *call, body *object, edit func(*board.LeaderboardConfig)) error {
	if err := body.end(); err != nil {
		return err
	}
	config, err := s.Full.Admin.Configure(c.ctx(), c.caller.ID, edit)
	return reply(c, http.StatusOK, config, err)
}

func (s *server) setVirtualRanking(c *call) error {
	var enabled bool
	var count int
	body := c.object()
	required(body, "enabled", &enabled)
	counted := optional(body, "accountCount", &count)
	return s.configure(c, body, func(config *board.LeaderboardConfig) {
		if config.VirtualRankingEnabled = enabled; counted {
			config.VirtualAccountCount = count
		}
	})
}

func (s *server) setDisplayLimit(c *call) error {
	var limit int
	body := c.object()
	required(body, "limit", &limit)
	return s.configure(c, body, func(config *board.LeaderboardConfig) { config.DisplayLimit = limit })
}

func (s *server) setRefreshInterval(c *call) error {
	var minutes int
	body := c.object()
	required(body, "minutes", &minutes)
	return s.configure(c, body, func(config *board.LeaderboardConfig) { config.RefreshIntervalMinutes = minutes })
}

// note returns the step that audits the caller's act.
func (s *server) note(c *call, action, target string) func(context.Context, store.Tables) error {
	return s.Full.Admin.Note(administer.Act{Actor: c.caller.ID, Action: action, Target: target}, nil)
}

func (s *server) refresh(c *call) error {
	c.patiently()
	if err := s.Full.Admin.Record(c.ctx(), administer.Act{Actor: c.caller.ID, Action: "refresh"}); err != nil {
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
