package httpapi

import (
	"net/http"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
)

func (s *server) friends(c *call) error {
	target, page := c.target(), c.page(1000, 1000)
	if c.wrong != nil {
		return c.wrong
	}
	return c.listed(s.Full.Query.Friends(c.ctx(), target, c.caller.ID, page))
}

func (s *server) myTeam(c *call) error { return s.team(c, c.caller.ID, query.Viewer{ID: c.caller.ID}) }

func (s *server) userTeam(c *call) error {
	return s.team(c, c.pathMember(), query.Viewer{Trusted: true})
}

func (s *server) team(c *call, user event.MemberID, viewer query.Viewer) error {
	target, page := c.target(), c.page(30, 100)
	if c.wrong != nil {
		return c.wrong
	}
	team, err := s.Full.Query.Team(c.ctx(), target, user, viewer, page)
	if err != nil {
		return err
	}
	return c.encoded(team.LogPosition, func(e *encoder) {
		e.heading("{", &team.Heading)
		e.text(`,"userId":`, string(user))
		e.figures(&team.Figures, true)
		e.amount(`,"ownPlanting":`, team.Own)
		each(e, `,"teams":`, team.Directs, func(direct *query.Direct) {
			e.identity("{", &direct.Identity)
			e.amount(`,"teamPlanting":`, direct.Size)
			e.flag(`,"subtracted":`, direct.Subtracted)
			e.raw("}")
		})
		e.raw("}")
	})
}

func (s *server) likers(c *call) error {
	target, page := c.target(), c.page(30, 100)
	if c.wrong != nil {
		return c.wrong
	}
	likers, err := s.Full.Query.Likers(c.ctx(), target, c.path("ref"), c.caller.ID, page)
	if err != nil {
		return err
	}
	return c.encoded(likers.LogPosition, func(e *encoder) {
		e.heading("{", &likers.Heading)
		e.count(`,"likeCount":`, likers.Total)
		e.flag(`,"likedByMe":`, likers.LikedByMe)
		each(e, `,"likers":`, likers.Likers, func(liker *query.Liker) {
			e.identity("{", &liker.Identity)
			e.Buf = query.AppendTime(append(e.Buf, `,"likedAt":`...), liker.At)
			e.raw("}")
		})
		e.raw("}")
	})
}

func (s *server) like(c *call) error {
	on, target := c.r.Method == http.MethodPut, c.target()
	if c.wrong != nil {
		return c.wrong
	}
	count, err := s.Full.Ingest.Like(ingest.Like{By: c.caller.ID, Board: target.Board, Period: target.Period, Ref: c.path("ref"), On: on})
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) {
		e.count(`{"likeCount":`, count)
		e.flag(`,"likedByMe":`, on)
		e.raw("}")
	})
}
