package store

import (
	"context"
	"strconv"
	"time"
)

// Destination is somewhere that the outbox is relayed to. Each has its own cursor
// and lease, so one that is down holds up no other.
type Destination struct {
	Name string
	// Cursor holds the outbox position that the destination has taken.
	Cursor string
	Lease  string
}

// The destinations.
var (
	Kafka        = Destination{Name: "kafka", Cursor: "outbox-relayed", Lease: "relay"}
	Webhook      = Destination{Name: "webhook", Cursor: "outbox-posted", Lease: "webhook"}
	Destinations = []Destination{Kafka, Webhook}
)

// Relayed returns the outbox position that d has taken, and whether any instance
// has ever started to relay to it.
func (d Destination) Relayed(ctx context.Context, cursors Cursors) (position int64, started bool, err error) {
	text, err := cursors.Get(ctx, d.Cursor)
	position, _ = strconv.ParseInt(text, 10, 64) // 0 before the first relay
	return position, text != "", err
}

// Backlog returns how many events d has yet to take, or 0 if it was never relayed to.
func (d Destination) Backlog(ctx context.Context, cursors Cursors, outbox Outbox) (int64, error) {
	taken, started, err := d.Relayed(ctx, cursors)
	if err != nil || !started {
		return 0, err
	}
	last, err := outbox.Last(ctx)
	return max(0, last-taken), err
}

// MarkInUse records that an instance has d in its settings.
func (d Destination) MarkInUse(ctx context.Context, cursors Cursors, now time.Time) error {
	return cursors.Set(ctx, d.Cursor+"-in-use", now.UTC().Format(time.RFC3339))
}

// UnusedSince reports whether d was last marked in use before a time.
func (d Destination) UnusedSince(ctx context.Context, cursors Cursors, since time.Time) (bool, error) {
	text, err := cursors.Get(ctx, d.Cursor+"-in-use")
	marked, neverMarked := time.Parse(time.RFC3339, text)
	return neverMarked == nil && marked.Before(since), err
}
