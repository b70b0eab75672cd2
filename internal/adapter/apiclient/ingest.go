package apiclient

import (
	"context"
	"net/http"

	"leaderboard/internal/app/wire"
)

// Intake asks for the service's zone and batch limits. It waits for a server
// that is starting, and fails at once when none is listening.
func (c *Client) Intake(ctx context.Context) (wire.Intake, error) {
	return call[wire.Intake](ctx, c, request{method: http.MethodGet, path: "/ingest", timeout: attemptTimeout})
}

// Send posts a JSON array of events. Rejected events are in the receipt and
// are no error. Events have ids, so a batch whose reply was lost is sent again;
// what the first attempt stored then counts as duplicates.
func (c *Client) Send(ctx context.Context, events []byte) (wire.Receipt, error) {
	return c.post(ctx, "/events", events)
}

func (c *Client) post(ctx context.Context, path string, events []byte) (wire.Receipt, error) {
	return call[wire.Receipt](ctx, c, request{
		method: http.MethodPost, path: path, body: events,
		idempotent: true, timeout: attemptTimeout, partial: http.StatusUnprocessableEntity,
	})
}

// LookUp asks what the service holds of a JSON array of events. It stores nothing.
func (c *Client) LookUp(ctx context.Context, events []byte) (wire.Findings, error) {
	return call[wire.Findings](ctx, c, request{method: http.MethodPost, path: "/ingest/lookup", body: events, idempotent: true, timeout: attemptTimeout})
}
