package sqlstore

import (
	"context"
	"time"

	"leaderboard/internal/domain/board"
)

type configs struct{ session }

const configColumns = `daily_enabled, weekly_enabled, monthly_enabled, virtual_ranking_enabled,
	virtual_account_count, display_limit, refresh_interval_minutes`

func configFields(c *board.LeaderboardConfig) []any {
	return []any{
		&c.DailyEnabled, &c.WeeklyEnabled, &c.MonthlyEnabled, &c.VirtualRankingEnabled,
		&c.VirtualAccountCount, &c.DisplayLimit, &c.RefreshIntervalMinutes,
	}
}

func (s configs) Load(ctx context.Context) (board.LeaderboardConfig, error) {
	config, _, err := s.load(ctx)
	return config, err
}

func (s configs) load(ctx context.Context) (config board.LeaderboardConfig, stored bool, err error) {
	config, stored, err = first(all(ctx, s.session, configFields, `SELECT `+configColumns+` FROM leaderboard_configs WHERE config_key = $1`, board.ConfigKey))
	if !stored {
		config = board.DefaultConfig()
	}
	return config, stored, err
}

func (s configs) Update(ctx context.Context, now time.Time, change func(*board.LeaderboardConfig) error) error {
	before, stored, err := s.load(ctx)
	if err != nil {
		return err
	}
	c := before
	if err := change(&c); err != nil || stored && c == before {
		return err
	}
	return s.exec(ctx, `INSERT INTO leaderboard_configs (`+configColumns+`, updated_at, created_at, config_key)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $9)
		ON CONFLICT (config_key) DO UPDATE SET (`+configColumns+`, updated_at) = ($1, $2, $3, $4, $5, $6, $7, $8)`,
		append(configFields(&c), timeText(now), board.ConfigKey)...)
}
