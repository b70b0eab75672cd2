package board_test

import (
	"strings"
	"testing"

	"leaderboard/internal/domain/board"
)

func TestTheConfigFollowsBuiltInBoardsOnly(t *testing.T) {
	config, want := board.DefaultConfig(), board.DefaultConfig()
	want.WeeklyEnabled = false
	config.Switch("weekly", false)
	config.Switch("steps", false)
	if config != want {
		t.Errorf("got %+v, want %+v", config, want)
	}
}

func TestAConfigOutOfRangeIsRefusedByItsField(t *testing.T) {
	widest := board.LeaderboardConfig{VirtualAccountCount: 100, DisplayLimit: 1000, RefreshIntervalMinutes: 1440}
	if err := widest.Check(); err != nil {
		t.Error(err)
	}
	for field, config := range map[string]board.LeaderboardConfig{
		"accountCount": {VirtualAccountCount: 101, DisplayLimit: 1, RefreshIntervalMinutes: 1},
		"limit":        {DisplayLimit: 1001, RefreshIntervalMinutes: 1},
		"minutes":      {DisplayLimit: 1},
	} {
		if err := config.Check(); err == nil || !strings.HasPrefix(err.Error(), field+": ") {
			t.Errorf("%s: got %v", field, err)
		}
	}
}
