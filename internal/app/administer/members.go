package administer

import (
	"context"

	"leaderboard/internal/domain/event"
)

// Hide takes a member off every board, or puts them back. The member need not
// have appeared yet.
func (s *Service) Hide(ctx context.Context, actor, id event.MemberID, hidden bool) error {
	action := "member.unhide"
	if hidden {
		action = "member.hide"
	}
	return s.make(ctx, &Act{actor, action, string(id)}, func(_ context.Context, c *change) error {
		c.log(event.Event{Kind: event.Hidden, User: id, On: hidden})
		return nil
	})
}

// Erase hides a member and removes their profile from everywhere it is kept.
// After an error, calling it again finishes the job.
func (s *Service) Erase(ctx context.Context, actor, id event.MemberID) error {
	err := s.make(ctx, &Act{actor, "member.erase", string(id)}, func(ctx context.Context, c *change) error {
		c.log(event.Event{Kind: event.Erased, User: id})
		if err := c.tx.Log.Erase(ctx, id); err != nil {
			return err
		}
		return c.tx.Checkpoints.Discard(ctx, c.view.Position+1)
	})
	if err != nil {
		return err
	}
	if s.forget != nil {
		s.forget(ctx)
	}
	return s.db.Scrub(ctx)
}
