// Package testkit starts the service and calls it from outside, for the
// end-to-end tests, the load test and the fault injector.
package testkit

import (
	"context"
	"fmt"
	"time"

	"github.com/golang-jwt/jwt/v5"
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

// Sign makes an HS256 token of any claims, valid or not.
func Sign(secret string, claims jwt.MapClaims) string {
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, claims).SignedString([]byte(secret))
	if err != nil {
		panic(err) // only claims that are not JSON fail
	}
	return token
}
