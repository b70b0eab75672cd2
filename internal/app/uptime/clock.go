// Package uptime tells how much time has really passed, and for how much of it
// the service was taking events. A period's grace is counted in that time, so
// neither an outage nor a wrong wall clock can use it up.
package uptime

import (
	"sync"
	"time"
)

const (
	// tolerance is the largest difference between two clocks that is not a step.
	tolerance = time.Second
	// trustAfter is how long a step must last to be taken for a correction.
	trustAfter = 10 * time.Minute
)

// Clock is the wall clock without its passing steps. When the wall clock jumps,
// Clock goes on by the monotonic one, until the jump has lasted for trustAfter.
type Clock struct {
	wall      func() time.Time
	monotonic func() time.Duration

	mu sync.Mutex
	// trusted and stepped are the wall time at which the monotonic clock read 0:
	// as Clock has it, and by the latest step, first seen at steppedAt.
	trusted, stepped time.Time
	steppedAt        time.Duration
}

// NewClock returns a Clock that starts at the wall clock's time.
func NewClock(wall func() time.Time, monotonic func() time.Duration) *Clock {
	return &Clock{wall: wall, monotonic: monotonic}
}

// Now returns the time.
func (c *Clock) Now() time.Time {
	now, _ := c.read()
	return now
}

// read also returns the monotonic clock's reading at that time.
func (c *Clock) read() (time.Time, time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// Round drops the monotonic reading, by which Sub would hide a step.
	wall, elapsed := c.wall().Round(0), c.monotonic()
	origin := wall.Add(-elapsed)
	if !near(origin, c.stepped) {
		c.stepped, c.steppedAt = origin, elapsed
	}
	if c.trusted.IsZero() || near(origin, c.trusted) || elapsed-c.steppedAt >= trustAfter {
		c.trusted = origin
	}
	return c.trusted.Add(elapsed), elapsed
}

func near(a, b time.Time) bool { return a.Sub(b).Abs() <= tolerance }
