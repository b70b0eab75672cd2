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

func (c *Client) post(ctx context.Context, path string, events []byte) (all wire.Receipt, err error) {
	err = c.inParts(events, func(part []byte, first int) error {
		receipt, err := call[wire.Receipt](ctx, c, request{
			method: http.MethodPost, path: path, body: part,
			idempotent: true, timeout: attemptTimeout, alsoOK: http.StatusUnprocessableEntity,
		})
		all.Append(receipt, first)
		return err
	})
	return all, err
}

// LookUp asks what the service holds of a JSON array of events. It stores nothing.
func (c *Client) LookUp(ctx context.Context, events []byte) (all wire.Findings, err error) {
	err = c.inParts(events, func(part []byte, _ int) error {
		found, err := call[wire.Findings](ctx, c, request{method: http.MethodPost, path: "/ingest/lookup", body: part, idempotent: true, timeout: attemptTimeout})
		all.Append(found)
		return err
	})
	return all, err
}
