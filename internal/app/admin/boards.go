package admin

import (
	"cmp"
	"context"
	"fmt"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/ranking"
)

// checkDefinition fills in a definition's defaults, and refuses one that makes no sense.
func (c *change) checkDefinition(slug board.Slug, d *board.Definition) error {
	if err := ranking.CheckRules(&d.Rules); err != nil {
		return err
	}
	return cmp.Or(slug.Allows(d.Rules), d.Grace.Check(), d.NormalizeDisplay(), d.CheckPrizes(d.Order), c.state.CheckVolumes(&d.Rules))
}

func (c *change) define(ctx context.Context, slug board.Slug, d board.Definition) error {
	if err := c.checkDefinition(slug, &d); err != nil {
		return err
	}
	tiling, err := c.tiling(ctx, slug, d.Rules)
	if err != nil {
		return err
	}
	if err := c.withdrawIfRestricted(ctx, slug, d.Visibility); err != nil {
		return err
	}
	entry, err := community.Defining(slug, d, tiling)
	if err != nil {
		return err
	}
	c.appendToLog(entry)
	c.audit.changes = changesBetween(c.definition(slug), &d)
	_, _, err = c.configure(ctx, func(config *board.LeaderboardConfig) { config.Switch(slug, d.Enabled) })
	return err
}

// withdrawIfRestricted stops reader instances from serving a board as it was, if its
// next visibility shows it to fewer people.
func (c *change) withdrawIfRestricted(ctx context.Context, slug board.Slug, next board.Visibility) error {
	if present := c.state.Board(slug); present != nil && next.Needs() > present.Visibility.Needs() {
		return c.withdraw(ctx)
	}
	return nil
}

// Define creates or changes a board, and returns once it is readable here.
func (s *Service) Define(ctx context.Context, actor event.MemberID, slug board.Slug, expected Precondition, patch board.Patch) (*board.Board, error) {
	if err := slug.Check(); err != nil {
		return nil, err
	}
	return s.redefine(ctx, actor, slug, expected, func(c *change) (board.Definition, error) { return c.patched(slug, patch) })
}

func (s *Service) redefine(ctx context.Context, actor event.MemberID, slug board.Slug, expected Precondition, next func(*change) (board.Definition, error)) (*board.Board, error) {
	err := s.commit(ctx, actor, "board.define", string(slug), func(ctx context.Context, c *change) error {
		if err := checkPrecondition(expected, c.definition(slug)); err != nil {
			return err
		}
		d, err := next(c)
		if err != nil {
			return err
		}
		c.audit.details = d
		return c.define(ctx, slug, d)
	})
	if err != nil {
		return nil, err
	}
	return s.awaitReadable(ctx, slug)
}

// patched returns a board's next definition. A new board takes the daily board's time zone.
func (c *change) patched(slug board.Slug, patch board.Patch) (board.Definition, error) {
	if present := c.state.Board(slug); present != nil {
		return patch.Update(present.Definition)
	}
	if len(c.state.Boards()) >= board.MaxBoards {
		return board.Definition{}, fault.New(fault.Conflict, "too_many_boards", fmt.Sprintf("slug: the limit of %d boards is reached", board.MaxBoards))
	}
	return patch.Create(c.state.Board(board.Daily).TimeZone)
}

func (s *Service) awaitReadable(ctx context.Context, slug board.Slug) (*board.Board, error) {
	plan, err := s.Projector.Plan(slug)
	if err != nil {
		return nil, err
	}
	now := event.InstantOf(s.Now())
	if period := plan.PeriodAt(now); period.Current(now) {
		err = s.Projector.EnsureLive(ctx, projection.Target{Plan: plan, Period: period})
	}
	return plan.Board, err
}

// Switch turns a board on or off. expected is about the config.
func (s *Service) Switch(ctx context.Context, actor event.MemberID, slug board.Slug, expected Precondition, enabled bool) error {
	return s.commit(ctx, actor, "board.switch", string(slug), func(ctx context.Context, c *change) error {
		b := c.state.Board(slug)
		if b == nil {
			return fault.Invalid("type", fmt.Sprintf("there is no board named %.64q", slug)).Breaking("board_exists")
		}
		if err := c.checkConfig(ctx, expected); err != nil {
			return err
		}
		d := b.Definition
		d.Enabled = enabled
		c.audit.details = map[string]bool{"enabled": enabled}
		return c.define(ctx, slug, d)
	})
}

// DeleteBoard drops a custom board with its history and likes. Its events stay.
// A board with a finalized period, which prizes may have been paid from, is
// refused with has_final_standings unless discardFinal is set.
func (s *Service) DeleteBoard(ctx context.Context, actor event.MemberID, slug board.Slug, expected Precondition, discardFinal bool) error {
	if slug.IsBuiltIn() {
		return fault.New(fault.Conflict, "board_built_in", "slug: a built-in board cannot be deleted; disable it instead")
	}
	return s.commit(ctx, actor, "board.delete", string(slug), func(ctx context.Context, c *change) error {
		if _, err := c.state.Plan(slug); err != nil {
			return err
		}
		if err := checkPrecondition(expected, c.definition(slug)); err != nil {
			return err
		}
		finalized, err := c.finalized(ctx, slug)
		if err != nil {
			return err
		}
		if len(finalized) > 0 && !discardFinal {
			return fault.New(fault.Conflict, "has_final_standings", fmt.Sprintf(
				"slug: the board has finalized periods (%d, the latest %s); disable it to keep them, or add ?discardFinal=true to delete them for good",
				len(finalized), finalized[0].Period.Key))
		}
		c.appendToLog(event.Event{Kind: event.BoardDeleted, Board: string(slug)})
		c.audit.changes = changesBetween(c.definition(slug), nil)
		c.audit.details = map[string]int{"finalizedPeriods": len(finalized)}
		return c.tx.Rankings.Delete(ctx, slug, "")
	})
}

// definition returns a board's definition before the change, or nil.
func (c *change) definition(slug board.Slug) *board.Definition {
	if present := c.state.Board(slug); present != nil {
		return &present.Definition
	}
	return nil
}
