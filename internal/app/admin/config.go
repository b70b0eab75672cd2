package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"

	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/virtual"
)

// Configure applies edit to the stored config, and returns the result.
func (s *Service) Configure(ctx context.Context, actor event.MemberID, edit func(*board.LeaderboardConfig)) (config board.LeaderboardConfig, err error) {
	err = s.commit(ctx, actor, "config.update", board.ConfigKey, func(ctx context.Context, c *change) error {
		config, c.audit.details, err = c.configure(ctx, edit)
		return err
	})
	return config, err
}

// configure edits the config, and publishes the changes if there are any.
func (c *change) configure(ctx context.Context, edit func(*board.LeaderboardConfig)) (after board.LeaderboardConfig, changes map[string]json.RawMessage, err error) {
	err = c.tx.Config.Update(ctx, c.now, func(config *board.LeaderboardConfig) error {
		before := *config
		edit(config)
		after, changes = *config, changedFields(before, *config)
		return config.Check()
	})
	if err == nil && len(changes) > 0 {
		err = c.tx.Outbox.Add(ctx, []store.Published{publish.ConfigUpdated(changes, c.state.Position(), c.now)})
	}
	return after, changes, err
}

// changedFields returns the new JSON of each field that differs.
func changedFields[T board.LeaderboardConfig | virtual.VirtualAccount](before, after T) map[string]json.RawMessage {
	fields := func(value T) (found map[string]json.RawMessage) {
		encoded, _ := json.Marshal(value) // both types always encode, as objects
		_ = json.Unmarshal(encoded, &found)
		return found
	}
	old, changed := fields(before), fields(after)
	maps.DeleteFunc(changed, func(name string, value json.RawMessage) bool { return bytes.Equal(old[name], value) })
	return changed
}
