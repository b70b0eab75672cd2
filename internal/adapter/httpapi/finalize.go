package httpapi

import (
	"net/http"

	"leaderboard/internal/app/query"
)

func (s *server) finalize(c *call) error {
	var request struct {
		Reason reason `json:"reason" body:"required"`
	}
	if err := c.decode(&request); err != nil {
		return err
	}
	c.clearWriteDeadline()
	final, err := s.Full.Maintenance.Finalize(c.ctx(), c.caller.ID, c.slug(), c.path("key"), string(request.Reason))
	return reply(c, http.StatusOK, newReviewedPeriod(query.StoredPeriod{Record: final}), err)
}
