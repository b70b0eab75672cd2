package httpapi

import (
	"net/http"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

func (s *server) periods(c *call) error {
	if err := s.limits.admitCostly(c); err != nil {
		return err
	}
	return s.periodsOf(c, c.target().Board, query.Viewer{})
}

func (s *server) allPeriods(c *call) error {
	return s.periodsOf(c, c.slug(), query.Viewer{Trusted: true})
}

func (s *server) periodsOf(c *call, slug board.Slug, viewer query.Viewer) error {
	page := c.page(30, 100)
	if c.paramErr != nil {
		return c.paramErr
	}
	records, more, err := s.Full.Query.Periods(c.ctx(), slug, viewer, page)
	return reply(c, http.StatusOK, struct {
		Type    string         `json:"type"`
		HasMore bool           `json:"hasMore"`
		Periods []storedPeriod `json:"periods"`
	}{slug.Type(), more, convertAll(records, newStoredPeriod)}, err)
}

type storedPeriod struct {
	wire.Period
	Count       int            `json:"totalCount"`
	LogPosition event.Position `json:"logPosition"`
	Digest      *string        `json:"digest"`
	RefreshedAt wire.Time      `json:"lastRefreshedAt"`
}

func newStoredPeriod(r ranking.Record) storedPeriod {
	return storedPeriod{wire.NewPeriod(r.State()), r.Count, r.Position, wire.OrNull(r.Digest), wire.Time(r.CalculatedAt)}
}

func (s *server) userHistory(c *call) error {
	slug, id, limit := c.target().Board, c.pathMember(), c.number("limit", 12, 1, 100)
	if c.paramErr != nil {
		return c.paramErr
	}
	history, err := s.Full.Query.RankHistory(c.ctx(), slug, id, limit)
	if err != nil {
		return err
	}
	return c.sendEncoded(0, func(e *encoder) {
		each(e, `{"standings":`, history, e.standing)
		e.raw("}")
	})
}
