package admin

import (
	"context"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
)

// Hide takes a member off every board, or puts them back. The member need not
// have appeared yet.
func (s *Service) Hide(ctx context.Context, actor, id event.MemberID, hidden bool) error {
	action := "member.unhide"
	if hidden {
		action = "member.hide"
	}
	return s.moderate(ctx, &Act{actor, action, string(id)}, func(_ context.Context, c *change) error {
		c.log(event.Event{Kind: event.Hidden, User: id, On: hidden})
		return nil
	})
}

// Erase hides a member and removes their profile from everywhere it is kept.
// After an error, calling it again finishes the job.
func (s *Service) Erase(ctx context.Context, actor, id event.MemberID) error {
	err := s.moderate(ctx, &Act{actor, "member.erase", string(id)}, func(ctx context.Context, c *change) error {
		c.log(event.Event{Kind: event.Erased, User: id})
		if err := eraseProfiles(ctx, c.tx, id); err != nil {
			return err
		}
		return c.tx.Checkpoints.Discard(ctx, c.view.Position+1)
	})
	if err != nil {
		return err
	}
	return s.db.Scrub(ctx)
}

// moderate makes a change to who is shown. Readers are barred from older copies
// in the same transaction, and are given a new one before it returns.
func (s *Service) moderate(ctx context.Context, act *Act, work func(context.Context, *change) error) error {
	err := s.make(ctx, act, func(ctx context.Context, c *change) error {
		if err := work(ctx, c); err != nil {
			return err
		}
		return store.Withdraw(ctx, c.tx.Cursors, c.view.Position+1)
	})
	if err == nil && s.forget != nil {
		s.forget(ctx)
	}
	return err
}
