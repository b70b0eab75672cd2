package httpapi

import (
	"context"
	"fmt"
	"io"
	"time"

	"leaderboard/internal/domain/fault"
)

// An export holds a snapshot, and with it whatever memory the state has since replaced.
// These bound how many do, and for how long.
const (
	maxExports = 8
	// exportPatience is how long a client may leave an export unread.
	exportPatience = time.Minute
)

// limitExports runs a handler once fewer than maxExports are running. It waits briefly for that.
func (s *server) limitExports(handle handler) handler {
	return func(c *call) error {
		brief, cancel := context.WithTimeout(c.ctx(), quotaWait)
		defer cancel()
		select {
		case s.exports <- struct{}{}:
			defer func() { <-s.exports }()
			return handle(c)
		case <-brief.Done():
			return fault.New(fault.Unavailable, "too_many_exports", fmt.Sprintf("the limit of %d exports at a time is reached; try again when one has ended", maxExports))
		}
	}
}

func (c *call) download() io.Writer { return newPacedWriter(c.w, exportPatience) }
