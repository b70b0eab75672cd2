package store

import (
	"context"
	"strconv"
)

// Cursors holds small named values, such as how far a source has been read.
type Cursors interface {
	// Get returns the empty string for a name never set.
	Get(ctx context.Context, name string) (string, error)
	Set(ctx context.Context, name, value string) error
}

// The cursors that more than one use case reads.
const (
	// RefKeyCursor holds the secret behind opaque refs, in hex.
	RefKeyCursor = "ref-key"
	// RefreshedCursor holds the time of the latest refresh, in RFC 3339.
	RefreshedCursor = "refreshed-at"
	// RelayedCursor holds the outbox position that Kafka has taken.
	RelayedCursor = "outbox-relayed"
)

// Relayed returns the outbox position that Kafka has taken, and whether any
// instance has ever set out to relay it.
func Relayed(ctx context.Context, cursors Cursors) (position int64, started bool, err error) {
	text, err := cursors.Get(ctx, RelayedCursor)
	position, _ = strconv.ParseInt(text, 10, 64) // 0 before the first relay
	return position, text != "", err
}
