package administer

import (
	"context"

	"leaderboard/internal/app/project"
	"leaderboard/internal/app/query"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
)

// Hide takes a member off every board, or puts them back. The member need not
// have appeared yet.
func (s *Service) Hide(ctx context.Context, actor, id event.MemberID, hidden bool) error {
	action := map[bool]string{true: "member.hide", false: "member.unhide"}[hidden]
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

// Like has a member like, or stop liking, the one behind a ref in a board's open
// period, and returns how many then do. It is a member's own act, and is not
// audited.
func (s *Service) Like(ctx context.Context, by event.MemberID, target query.Target, ref string, on bool) (count int, err error) {
	_, err = s.projector.Commit(ctx, func(_ context.Context, _ store.Tables, v *project.View) ([]event.Event, error) {
		now := event.InstantOf(s.now())
		b, err := v.Named(target.Board)
		if err != nil {
			return nil, err
		}
		if !b.Enabled {
			return nil, b.Slug.Disabled()
		}
		period, err := b.Resolve(target.Period, now)
		if err != nil {
			return nil, err
		}
		if !period.Current(now) {
			return nil, fault.New(fault.Conflict, "period_closed", "period: likes can be changed only while it is open")
		}
		m, err := query.Referent(v, ref, by)
		if err != nil {
			return nil, err
		}
		likes := v.Likes.In(b.Slug, period.Key)
		if count = len(likes.Of(m)); likes.Has(m, v.Members.Find(by)) == on {
			return nil, nil
		}
		count += map[bool]int{true: 1, false: -1}[on]
		return []event.Event{{Kind: event.Liked, At: now, On: on, User: by, Other: v.Members.ID(m), Board: string(b.Slug), Data: period.Key}}, nil
	})
	return count, err
}
