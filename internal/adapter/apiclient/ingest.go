package apiclient

import (
	"context"
	"net/http"
)

// Intake is what a sender needs to know before its first batch.
type Intake struct {
	// TimeZone is the daily board's zone.
	TimeZone string `json:"timeZone"`
	// EarlierTimeZones are the other zones that it has had.
	EarlierTimeZones []string `json:"earlierTimeZones"`
	MaxEvents        int      `json:"maxEvents"`
	MaxBodyBytes     int      `json:"maxBodyBytes"`
}

// Intake asks for the service's zone and batch limits. It waits for a server
// that is starting, and fails at once when none is listening.
func (c *Client) Intake(ctx context.Context) (Intake, error) {
	return call[Intake](ctx, c, request{method: http.MethodGet, path: "/ingest", timeout: attemptTimeout})
}

// Receipt is the service's answer to a batch of events.
type Receipt struct {
	Position   int64       `json:"position"`
	Accepted   int         `json:"accepted"`
	Duplicates int         `json:"duplicates"`
	Retracted  int         `json:"retracted"`
	Rejected   []Rejection `json:"rejected"`
}

// Rejection explains why the event at Index of a batch was not stored.
type Rejection struct {
	Index   int    `json:"index"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Send posts a JSON array of events. Rejected events are in the receipt and
// are no error. Events have ids, so a batch whose reply was lost is sent again;
// what the first attempt stored then counts as duplicates.
func (c *Client) Send(ctx context.Context, events []byte) (Receipt, error) {
	return call[Receipt](ctx, c, request{
		method: http.MethodPost, path: "/events", body: events,
		idempotent: true, timeout: attemptTimeout, partial: http.StatusUnprocessableEntity,
	})
}

// Findings holds the state of each event that was looked up.
type Findings struct {
	Position int64    `json:"position"`
	States   []string `json:"states"`
}

// LookUp asks what the service holds of a JSON array of events. It stores nothing.
func (c *Client) LookUp(ctx context.Context, events []byte) (Findings, error) {
	return call[Findings](ctx, c, request{method: http.MethodPost, path: "/ingest/lookup", body: events, idempotent: true, timeout: attemptTimeout})
}
