package admin

import (
	"context"
	"crypto/rand"
	"encoding/hex"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Setup returns the step that readies a database: it creates whichever of the built-in
// boards, the config and the ref key are missing. A source, if
// given, is recorded in the built-in team boards.
func (s *Service) Setup(timeZone string, source board.Source) projection.Decision {
	return func(ctx context.Context, tx store.Tables, state *projection.Snapshot) ([]event.Event, error) {
		c := s.newChange(tx, state)
		for _, slug := range board.BuiltIn {
			d, existing := board.Default(slug, timeZone), state.Board(slug)
			if existing != nil {
				d = existing.Definition
			}
			changesSource := source != "" && d.Source != source && d.Formula == board.Team && d.Metric == event.Planting
			if changesSource {
				d.Source, d.CountOwn, d.TeamRules = source, false, board.TeamRules{}
			}
			if existing == nil || changesSource {
				if err := c.define(ctx, slug, d); err != nil {
					return nil, err
				}
			}
		}
		if key, err := tx.Cursors.Get(ctx, store.RefKeyCursor); err != nil || key != "" {
			return c.entries, err
		}
		var key [member.RefKeySize]byte
		_, _ = rand.Read(key[:]) // never fails
		return append(c.entries, projection.Notice(c.now)), tx.Cursors.Set(ctx, store.RefKeyCursor, hex.EncodeToString(key[:]))
	}
}
