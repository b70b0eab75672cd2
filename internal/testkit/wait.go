package testkit

import (
	"context"
	"fmt"
	"time"
)

// Eventually polls until check passes. When the timeout has passed or ctx has
// ended, it returns the last error of check.
func Eventually(ctx context.Context, timeout time.Duration, what string, check func() error) error {
	for start := time.Now(); ; time.Sleep(min(100*time.Millisecond, 5*time.Millisecond+time.Since(start)/10)) {
		err := check()
		if err == nil {
			return nil
		}
		if time.Since(start) > timeout || ctx.Err() != nil {
			return fmt.Errorf("gave up waiting for %s: %w", what, err)
		}
	}
}
