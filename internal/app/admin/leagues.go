package admin

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/league"
)

// ImportLeague takes a part of a league that another install exported, and reports
// whether the board now has it. It leaves alone a board that is missing, has other
// rules or has tiers of its own. It fails with part_missing for a part out of turn.
func (s *Service) ImportLeague(ctx context.Context, actor event.MemberID, slug board.Slug, part *league.Part) (loaded bool, err error) {
	if err := part.Check(); err != nil {
		return false, err
	}
	_, err = s.Projector.Commit(ctx, func(ctx context.Context, tx store.Tables, state *projection.Snapshot) ([]event.Event, error) {
		b, history := state.Board(slug), state.League(slug)
		loaded = history.HasPart(part)
		if loaded || b == nil || !history.Takes(b, part) {
			return nil, nil
		}
		loaded = true
		c := s.newChange(tx, state)
		err := c.importLeague(ctx, actor, b, part)
		return c.entries, err
	})
	if err == nil && loaded && part.Last != nil {
		_, err = s.awaitReadable(ctx, slug)
	}
	return loaded, err
}

// importLeague audits only the last part, since the board stays as it is until then.
func (c *change) importLeague(ctx context.Context, actor event.MemberID, b *board.Board, part *league.Part) error {
	if err := c.state.League(b.Slug).CheckNext(part); err != nil {
		return err
	}
	d := b.Definition
	d.League = part.Rules.League
	if err := c.checkDefinition(b.Slug, &d); err != nil {
		return err
	}
	entry, err := part.Entry(b.Slug)
	c.appendToLog(entry)
	if err != nil || part.Last == nil {
		return err
	}
	c.appendToLog(projection.Notice(c.now))
	audit := auditEntry{actor: actor, action: "board.define", target: string(b.Slug), details: d, changes: changesBetween(&b.Definition, &d)}
	return audit.save(ctx, c.tx.Audit, c.now)
}
