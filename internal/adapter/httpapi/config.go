package httpapi

import (
	"net/http"

	"leaderboard/internal/domain/board"
)

func (s *server) config(c *call) error {
	tables, err := s.Full.Query.Tables()
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, tables.Config, nil)
}

func (s *server) switchBoard(c *call) error {
	var request struct {
		Type    string `json:"type" body:"required"`
		Enabled bool   `json:"enabled" body:"required"`
	}
	if err := c.decode(&request); err != nil {
		return err
	}
	if err := s.Full.Admin.Switch(c.ctx(), c.caller.ID, board.SlugOf(request.Type), request.Enabled); err != nil {
		return err
	}
	return s.config(c)
}

// configure decodes the body into request, and then applies edit.
func (s *server) configure(c *call, request any, edit func(*board.LeaderboardConfig)) error {
	if err := c.decode(request); err != nil {
		return err
	}
	config, err := s.Full.Admin.Configure(c.ctx(), c.caller.ID, edit)
	return reply(c, http.StatusOK, config, err)
}

func (s *server) setVirtualRanking(c *call) error {
	var request struct {
		Enabled bool `json:"enabled" body:"required"`
		Count   *int `json:"accountCount"`
	}
	return s.configure(c, &request, func(config *board.LeaderboardConfig) {
		config.VirtualRankingEnabled = request.Enabled
		if request.Count != nil {
			config.VirtualAccountCount = *request.Count
		}
	})
}

func (s *server) setDisplayLimit(c *call) error {
	var request struct {
		Limit int `json:"limit" body:"required"`
	}
	return s.configure(c, &request, func(config *board.LeaderboardConfig) { config.DisplayLimit = request.Limit })
}

func (s *server) setRefreshInterval(c *call) error {
	var request struct {
		Minutes int `json:"minutes" body:"required"`
	}
	return s.configure(c, &request, func(config *board.LeaderboardConfig) { config.RefreshIntervalMinutes = request.Minutes })
}
