package sqlstore

import (
	"context"
	"encoding/json"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/virtual"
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
	config, found, err := first(all(ctx, s.session, configFields, `SELECT `+configColumns+` FROM leaderboard_configs WHERE config_key = $1`, board.ConfigKey))
	if !found {
		config = board.DefaultConfig()
	}
	return config, err
}

func (s configs) Save(ctx context.Context, c board.LeaderboardConfig, now time.Time) error {
	return s.exec(ctx, `INSERT INTO leaderboard_configs (`+configColumns+`, updated_at, created_at, config_key)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8, $9)
		ON CONFLICT (config_key) DO UPDATE SET (`+configColumns+`, updated_at) = ($1, $2, $3, $4, $5, $6, $7, $8)`,
		append(configFields(&c), timeText(now), board.ConfigKey)...)
}

type accounts struct{ session }

const (
	accountColumns = `account_type, display_name, avatar, province_code, city_code, min_score, max_score, current_score,
		usdt_balance, hashpower_balance, is_active, boards, created_at, updated_at`
	accountValues = `($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)`
)

func (s accounts) List(ctx context.Context) ([]virtual.Account, error) {
	return all(ctx, s.session, func(a *virtual.Account) []any {
		boards := parsed(func(text string) error { return json.Unmarshal([]byte(text), &a.Boards) })
		return []any{
			&a.ID, &a.Type, &a.DisplayName, &a.Avatar, &a.ProvinceCode, &a.CityCode, amountInto(&a.MinScore), amountInto(&a.MaxScore),
			amountInto(&a.CurrentScore), &a.USDTBalance, &a.HashpowerBalance, &a.IsActive, boards, timeInto(&a.CreatedAt), timeInto(&a.UpdatedAt),
		}
	}, `SELECT virtual_account_id, `+accountColumns+` FROM virtual_accounts ORDER BY virtual_account_id`)
}

func (s accounts) Save(ctx context.Context, a *virtual.Account) error {
	args := []any{
		a.Type, a.DisplayName, a.Avatar, a.ProvinceCode, a.CityCode, a.MinScore.String(), a.MaxScore.String(), a.CurrentScore.String(),
		string(a.USDTBalance), string(a.HashpowerBalance), a.IsActive, list(a.Boards), timeText(a.CreatedAt), timeText(a.UpdatedAt),
	}
	if a.ID != 0 {
		return s.exec(ctx, `UPDATE virtual_accounts SET (`+accountColumns+`) = `+accountValues+` WHERE virtual_account_id = $15`, append(args, a.ID)...)
	}
	id, err := scalar[int64](ctx, s.session, `INSERT INTO virtual_accounts (`+accountColumns+`) VALUES `+accountValues+` RETURNING virtual_account_id`, args...)
	a.ID = virtual.ID(id)
	return err
}

func (s accounts) Delete(ctx context.Context, id virtual.ID) error {
	return s.exec(ctx, `DELETE FROM virtual_accounts WHERE virtual_account_id = $1`, id)
}

type cursors struct{ session }

func (s cursors) Get(ctx context.Context, name string) (string, error) {
	return scalar[string](ctx, s.session, `SELECT value FROM cursors WHERE name = $1`, name)
}

func (s cursors) Set(ctx context.Context, name, value string) error {
	return s.exec(ctx, `INSERT INTO cursors (name, value) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET value = $2`, name, value)
}

type leases struct{ session }

func (s leases) Take(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error) {
	now := s.dialect.clock()
	return s.changed(ctx, `INSERT INTO leases (job, holder, expires_at) VALUES ($1, $2, `+now+` + $3)
		ON CONFLICT (job) DO UPDATE SET holder = $2, expires_at = `+now+` + $3 WHERE leases.holder = $2 OR leases.expires_at <= `+now,
		job, holder, ttl.Milliseconds())
}

func (s leases) Keep(ctx context.Context, job string, holder int64, ttl time.Duration) (bool, error) {
	return s.changed(ctx, `UPDATE leases SET expires_at = `+s.dialect.clock()+` + $3 WHERE job = $1 AND holder = $2`, job, holder, ttl.Milliseconds())
}
