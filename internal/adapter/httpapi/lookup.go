package httpapi

import "leaderboard/internal/app/query"

func (s *server) lookUpEvents(c *call) error {
	body, err := c.read(maxEventsBody)
	if err != nil {
		return err
	}
	states, position, err := s.Full.Query.LookUp(c.ctx(), body)
	if err != nil {
		return err
	}
	return c.encoded(position, func(e *encoder) {
		e.count(`{"position":`, int(position))
		each(e, `,"states":`, states, func(state *query.EventState) { e.text("", string(*state)) })
		e.raw("}")
	})
}
