package apiclient

import (
	"context"
	"net/http"

	"leaderboard/internal/app/refresh"
)

// Verify has the service recompute its boards from the log, and waits for as
// long as that takes.
func (c *Client) Verify(ctx context.Context) (refresh.Verdict, error) {
	return call[refresh.Verdict](ctx, c, request{method: http.MethodPost, path: "/maintenance/verify"})
}

// Rebuild has the service replay its log, and waits for as long as that takes.
func (c *Client) Rebuild(ctx context.Context) error {
	_, err := call[refresh.Rebuilt](ctx, c, request{method: http.MethodPost, path: "/maintenance/rebuild"})
	return err
}
