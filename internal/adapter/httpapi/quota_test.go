package httpapi

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAnEmptyReservationWaitsForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newQuota(10)
		first, second, third := &reservation{quota: q, owner: "a"}, &reservation{quota: q, owner: "a"}, &reservation{quota: q, owner: "a"}
		grows := func(what string, r *reservation, size int64, want bool, wantWait time.Duration) {
			t.Helper()
			began := time.Now()
			if got := r.growTo(t.Context(), size); got != want || time.Since(began) != wantWait {
				t.Errorf("%s: %t after %s, want %t after %s", what, got, time.Since(began), want, wantWait)
			}
		}
		grows("the first", first, 6, true, 0)
		grows("the second", second, 4, true, 0)
		grows("another owner", &reservation{quota: q, owner: "b"}, 10, true, 0)
		grows("the second, further", second, 5, false, 0)
		grows("a third", third, 3, false, quotaWait)
		time.AfterFunc(time.Second, first.release)
		grows("a third, as room is freed", third, 3, true, time.Second)
	})
}
