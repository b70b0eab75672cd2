package httpapi

import (
	"net/http"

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
