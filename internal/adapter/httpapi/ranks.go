package httpapi

import (
	"fmt"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
)

const maxUserIDs = 1000

func (s *server) index(c *call) error {
	summaries, err := s.Boards.Boards(c.ctx())
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		each(e, `{"boards":`, summaries, func(b *query.Summary) {
			e.heading("{", &b.Heading)
			e.refreshedAt(&b.Heading)
			e.text(`,"slug":`, string(b.Board))
			e.text(`,"metric":`, b.Rules.Metric)
			e.text(`,"formula":`, string(b.Rules.Formula))
			e.text(`,"window":`, string(b.Rules.Window))
			e.text(`,"order":`, string(b.Rules.Order))
			e.text(`,"timeZone":`, b.Rules.TimeZone)
			e.raw("}")
		})
		e.raw("}")
	})
}

func (s *server) myRank(c *call) error {
	q := c.rankQuery(c.caller.ID)
	if c.wrong != nil {
		return c.wrong
	}
	standings, err := s.Boards.MyRank(c.ctx(), q)
	return c.standings(q.User, standings, err)
}

func (s *server) memberStandings(c *call) error {
	q := c.rankQuery(c.pathMember())
	if c.wrong != nil {
		return c.wrong
	}
	standings, err := s.Full.Query.Everywhere(c.ctx(), q)
	return c.standings(q.User, standings, err)
}

func (c *call) standings(user event.MemberID, standings []query.Standing, err error) error {
	if err != nil {
		return err
	}
	var position event.Position
	if len(standings) > 0 {
		position = standings[0].LogPosition
	}
	return c.encoded(position, func(e *encoder) {
		e.text(`{"userId":`, string(user))
		each(e, `,"boards":`, standings, e.standing)
		e.raw("}")
	})
}

func (s *server) aroundMe(c *call) error {
	q := query.AroundQuery{RankQuery: c.rankQuery(c.caller.ID), Radius: c.number("radius", 10, 1, 50)}
	if c.wrong != nil {
		return c.wrong
	}
	return c.listed(s.Boards.Around(c.ctx(), q))
}

func (c *call) listed(list query.List, err error) error {
	if err != nil {
		return err
	}
	return c.encoded(list.LogPosition, func(e *encoder) { e.list(&list) })
}

func (s *server) user(c *call) error {
	q := c.rankQuery(c.pathMember())
	if c.wrong != nil {
		return c.wrong
	}
	heading, standings, err := s.Full.Query.Users(c.ctx(), q, []event.MemberID{q.User})
	if err != nil {
		return err
	}
	return c.encoded(heading.LogPosition, func(e *encoder) { e.standing(&standings[0]) })
}

func (s *server) users(c *call) error {
	q, body := c.rankQuery(""), c.object()
	var ids []event.MemberID
	if required(body, "userIds", &ids); len(ids) > maxUserIDs {
		body.refuse("userIds", fmt.Sprintf("at most %d can be asked for at once", maxUserIDs))
	}
	if c.refuse(body.end()); c.wrong != nil {
		return c.wrong
	}
	heading, standings, err := s.Full.Query.Users(c.ctx(), q, ids)
	if err != nil {
		return err
	}
	return c.encoded(heading.LogPosition, func(e *encoder) {
		e.heading("{", &heading)
		each(e, `,"standings":`, standings, e.standing)
		e.raw("}")
	})
}

func (s *server) distribution(c *call) error {
	heading, buckets, err := s.Full.Query.Distribution(c.ctx(), c.target())
	if err != nil {
		return err
	}
	return c.encoded(heading.LogPosition, func(e *encoder) {
		e.heading("{", &heading)
		each(e, `,"buckets":`, buckets, func(b *query.Bucket) {
			e.amount(`{"from":`, b.From)
			e.amount(`,"to":`, b.To)
			e.count(`,"count":`, b.Count)
			e.raw("}")
		})
		e.raw("}")
	})
}
