package httpapi

import (
	"net/http"

	"leaderboard/internal/domain/board"
)

type boardReply struct {
	Slug board.Slug `json:"slug"`
	board.Definition
	BuiltIn bool `json:"builtIn"`
}

func newBoardReply(b *board.Board) boardReply {
	return boardReply{b.Slug, b.Definition, b.Slug.IsBuiltIn()}
}

func (c *call) sendBoard(b *board.Board, err error) error {
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, newBoardReply(b), nil)
}

func (c *call) slug() board.Slug { return board.SlugOf(c.path("slug")) }

func (s *server) definitions(c *call) error {
	boards, err := s.Full.Query.Definitions()
	return reply(c, http.StatusOK, map[string][]boardReply{"boards": convertAll(boards, newBoardReply)}, err)
}

func (s *server) definition(c *call) error { return c.sendBoard(s.Full.Query.Definition(c.slug())) }

func (s *server) define(c *call) error {
	fields, err := c.readObject()
	if err != nil {
		return err
	}
	c.clearWriteDeadline()
	patch := func(d *board.Definition) error { return fields.decode(d, "slug", "builtIn") }
	return c.sendBoard(s.Full.Admin.Define(c.ctx(), c.caller.ID, board.Slug(c.path("slug")), patch))
}

func (s *server) deleteBoard(c *call) error {
	discardFinal := c.flag("discardFinal", false)
	if c.paramErr != nil {
		return c.paramErr
	}
	return c.noContent(s.Full.Admin.DeleteBoard(c.ctx(), c.caller.ID, c.slug(), discardFinal))
}
