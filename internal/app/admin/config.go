package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"

	"leaderboard/internal/app/publish"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

// Configure applies edit to the config as it stands, and returns the result.
func (s *Service) Configure(ctx context.Context, actor event.MemberID, edit func(*board.LeaderboardConfig)) (config board.LeaderboardConfig, err error) {
	err = s.make(ctx, &Act{actor, "config.update", board.ConfigKey}, func(ctx context.Context, c *change) error {
		var changes map[string]json.RawMessage
		if config, changes, err = c.configure(ctx, edit); err != nil {
			return err
		}
		return describe(c, changes)
	})
	return config, err
}

func (c *change) configure(ctx context.Context, edit func(*board.LeaderboardConfig)) (board.LeaderboardConfig, map[string]json.RawMessage, error) {
	before, err := c.tx.Config.Load(ctx)
	if err != nil {
		return before, nil, err
	}
	config := before
	edit(&config)
	if err := config.Check(); err != nil || config == before {
		return config, map[string]json.RawMessage{}, err
	}
	changes, err := changedFields(before, config)
	if err == nil {
		err = c.tx.Config.Save(ctx, config, c.now)
	}
	if err == nil {
		err = c.tx.Outbox.Add(ctx, []store.Published{publish.ConfigUpdated(changes, c.view.Position, c.now)})
	}
	return config, changes, err
}

// changedFields returns the new JSON of each field that differs.
func changedFields[T any](before, after T) (map[string]json.RawMessage, error) {
	fields := func(value T) (found map[string]json.RawMessage, err error) {
		encoded, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(encoded, &found)
		}
		return found, err
	}
	old, oldErr := fields(before)
	changed, err := fields(after)
	maps.DeleteFunc(changed, func(name string, value json.RawMessage) bool { return bytes.Equal(old[name], value) })
	return changed, errors.Join(oldErr, err)
}
