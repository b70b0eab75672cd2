package httpapi

import (
	"net/http"

	"leaderboard/internal/domain/board"
)

// shownBoard is a definition under its name.
type shownBoard struct {
	Slug board.Slug `json:"slug"`
	board.Definition
	BuiltIn bool `json:"builtIn"`
}

func showBoard(b *board.Board) shownBoard {
	return shownBoard{b.Slug, b.Definition, b.Slug.IsBuiltIn()}
}

func (c *call) board(b *board.Board, err error) error {
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, showBoard(b), nil)
}

func (c *call) slug() board.Slug { return board.SlugOf(c.path("slug")) }

func (s *server) definitions(c *call) error {
	boards, err := s.Full.Query.Definitions()
	shown := make([]shownBoard, len(boards))
	for i, b := range boards {
		shown[i] = showBoard(b)
	}
	return reply(c, http.StatusOK, map[string][]shownBoard{"boards": shown}, err)
}

func (s *server) definition(c *call) error { return c.board(s.Full.Query.Definition(c.slug())) }

// define replaces a board's rules; a body without both formula and window only
// amends them. Neither lifts a hold or enables a board unless it says so.
func (s *server) define(c *call) error {
	body := c.object()
	if body.wrong != nil {
		return body.wrong
	}
	c.patiently()
	return c.board(s.Full.Admin.Define(c.ctx(), c.caller.ID, board.Slug(c.path("slug")), func(present *board.Definition, zone string) (board.Definition, error) {
		d := board.Definition{Enabled: true, Rules: board.Rules{TimeZone: zone}}
		if present != nil {
			if d.Source, d.Enabled, d.Hold = present.Source, present.Enabled, present.Hold; !body.has("formula") || !body.has("window") {
				d = *present
			}
		}
		readDefinition(body, &d)
		return d, body.end()
	}))
}

func readDefinition(body *object, d *board.Definition) {
	body.ignore("slug", "builtIn")
	optional(body, "metric", &d.Metric)
	optional(body, "formula", &d.Formula)
	optional(body, "countOwn", &d.CountOwn)
	optional(body, "source", &d.Source)
	optional(body, "window", &d.Window)
	optional(body, "startAt", &d.StartAt)
	optional(body, "endAt", &d.EndAt)
	optional(body, "days", &d.Days)
	optional(body, "aggregate", &d.Aggregate)
	optional(body, "weights", &d.Weights)
	optional(body, "everyDay", &d.EveryDay)
	optional(body, "order", &d.Order)
	optional(body, "ties", &d.Ties)
	optional(body, "timeZone", &d.TimeZone)
	optional(body, "enabled", &d.Enabled)
	optional(body, "hold", &d.Hold)
}

func (s *server) deleteBoard(c *call) error {
	discardFinal := c.flag("discardFinal", false)
	if c.wrong != nil {
		return c.wrong
	}
	return c.done(s.Full.Admin.DeleteBoard(c.ctx(), c.caller.ID, c.slug(), discardFinal))
}

func (s *server) revise(c *call) error {
	c.patiently()
	slug, key := c.slug(), c.path("key")
	revised, err := s.Full.Refresh.Revise(c.ctx(), slug, key, s.note(c, "period.revise", string(slug)+"/"+key))
	if err != nil {
		return err
	}
	return c.encoded(0, func(e *encoder) { e.record(&revised) })
}
