package wire_test

import (
	"encoding/json"
	"testing"
	"time"

	"leaderboard/internal/app/wire"
)

func TestBothEncodersWriteAPeriodAlike(t *testing.T) {
	end := time.Date(2024, 1, 15, 23, 59, 59, 999_999_999, time.FixedZone("", 8*3600))
	period := wire.Period{Key: "k", EndAt: wire.Time(end), Status: "finalized", Revision: 2, Outdated: true}
	const want = `{"key":"k","startAt":null,"endAt":"2024-01-15T15:59:59.999Z","status":"finalized","revision":2,"outdated":true}`
	marshalled, err := json.Marshal(period)
	if err != nil || string(marshalled) != want || string(period.Append(nil)) != want {
		t.Errorf("Marshal wrote %s (error %v), and Append %s", marshalled, err, period.Append(nil))
	}
}
