package httpapi

import (
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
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
	if c.wrong != nil {
		return c.wrong
	}
	records, more, err := s.Full.Query.Periods(c.ctx(), slug, viewer, page)
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		e.text(`{"type":`, slug.Type())
		e.flag(`,"hasMore":`, more)
		each(e, `,"periods":`, records, e.record)
		e.raw("}")
	})
}

// record is a period with what is stored about it.
func (e *encoder) record(r *ranking.Record) {
	e.Buf = query.PeriodOf(*r).Append(e.Buf)
	e.Buf = e.Buf[:len(e.Buf)-1]
	e.count(`,"totalCount":`, r.Count)
	e.count(`,"logPosition":`, int(r.Position))
	e.text(`,"digest":`, r.Digest)
	e.refreshedAt(&query.Heading{RefreshedAt: r.CalculatedAt})
	e.raw("}")
}

func (s *server) userHistory(c *call) error {
	slug, id, limit := c.target().Board, c.pathMember(), c.number("limit", 12, 1, 100)
	if c.wrong != nil {
		return c.wrong
	}
	history, err := s.Full.Query.RankHistory(c.ctx(), slug, id, limit)
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		each(e, `{"standings":`, history, e.standing)
		e.raw("}")
	})
}
