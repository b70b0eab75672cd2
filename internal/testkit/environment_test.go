package testkit

import (
	"testing"
	"time"
)

func TestARunStartsEarlyInItsDayAtAnyHour(t *testing.T) {
	for hour := range 24 {
		now := time.Date(2024, 1, 15, hour, 30, 0, 0, time.UTC)
		zone, err := time.LoadLocation(earlyMorningZone(now).String())
		if err != nil {
			t.Fatal(err)
		}
		if local := now.In(zone); local.Hour() != 1 {
			t.Errorf("%v is %v in %v, want 01:30", now, local, zone)
		}
	}
}
