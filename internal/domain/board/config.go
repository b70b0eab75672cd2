package board

import (
	"cmp"
	"context"
	"time"
)

// ConfigKey names the one LeaderboardConfig.
const ConfigKey = "GLOBAL"

// MaxDisplayLimit is the longest that a public list can be.
const MaxDisplayLimit = 1000

// LeaderboardConfig is what admins set for all boards.
type LeaderboardConfig struct {
	DailyEnabled           bool `json:"dailyEnabled"`
	WeeklyEnabled          bool `json:"weeklyEnabled"`
	MonthlyEnabled         bool `json:"monthlyEnabled"`
	VirtualRankingEnabled  bool `json:"virtualRankingEnabled"`
	VirtualAccountCount    int  `json:"virtualAccountCount"`
	DisplayLimit           int  `json:"displayLimit"`
	RefreshIntervalMinutes int  `json:"refreshIntervalMinutes"`
}

// ConfigRepository stores the config. Load gives DefaultConfig until one is saved.
type ConfigRepository interface {
	Load(ctx context.Context) (LeaderboardConfig, error)
	Save(ctx context.Context, config LeaderboardConfig, now time.Time) error
}

// DefaultConfig is the config of a new install.
func DefaultConfig() LeaderboardConfig {
	return LeaderboardConfig{DailyEnabled: true, WeeklyEnabled: true, MonthlyEnabled: true, DisplayLimit: 100, RefreshIntervalMinutes: 5}
}

// Switch mirrors whether a built-in board is enabled, and ignores any other.
func (c *LeaderboardConfig) Switch(s Slug, enabled bool) {
	if flag := map[Slug]*bool{Daily: &c.DailyEnabled, Weekly: &c.WeeklyEnabled, Monthly: &c.MonthlyEnabled}[s]; flag != nil {
		*flag = enabled
	}
}

// Check refuses values out of range, under the names that admins send them by.
func (c *LeaderboardConfig) Check() error {
	return cmp.Or(
		Between("accountCount", c.VirtualAccountCount, 0, 100),
		Between("limit", c.DisplayLimit, 1, MaxDisplayLimit),
		Between("minutes", c.RefreshIntervalMinutes, 1, 1440),
	)
}

// RefreshInterval is the time between scheduled refreshes.
func (c *LeaderboardConfig) RefreshInterval() time.Duration {
	return time.Duration(c.RefreshIntervalMinutes) * time.Minute
}
