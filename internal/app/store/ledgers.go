package store

import (
	"context"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"leaderboard/internal/domain/event"
)

// Published is an event for other services.
type Published struct {
	Position   int64           `json:"position"`
	ID         string          `json:"id"`
	Type       string          `json:"type"`
	OccurredAt time.Time       `json:"occurredAt"`
	Data       json.RawMessage `json:"data"`
	// Key orders events: those with one key are delivered in order.
	Key string `json:"-"`
	// Keep exempts the event from pruning.
	Keep bool `json:"-"`
}

// Outbox holds published events.
type Outbox interface {
	// Add gives events the next positions. It needs the lock.
	Add(ctx context.Context, events []Published) error
	After(ctx context.Context, position int64, limit int) ([]Published, error)
	// Last returns the highest position.
	Last(ctx context.Context) (int64, error)
	// Prune drops events older than before, up to a position, except those
	// marked Keep and the last one.
	Prune(ctx context.Context, before time.Time, upTo int64) error
}

// Action is one change by an admin. It holds no profile text.
type Action struct {
	ID      int64           `json:"id"`
	At      time.Time       `json:"at"`
	Actor   string          `json:"actor"`
	Action  string          `json:"action"`
	Target  string          `json:"target"`
	Details json.RawMessage `json:"details"`
}

// Audit holds admins' actions.
type Audit interface {
	Add(ctx context.Context, action Action) error
	// List returns a page, newest first, and the number of actions.
	List(ctx context.Context, page Page) ([]Action, int, error)
}

// Rejection is something that a pulled source sent and that was refused.
type Rejection struct {
	ID     int64  `json:"id"`
	Source string `json:"source"`
	// Origin says where in the source it came from. It is unique there, so
	// reading the source again adds nothing.
	Origin     string    `json:"origin"`
	EventID    string    `json:"eventId,omitempty"`
	Code       string    `json:"code"`
	Message    string    `json:"message"`
	Payload    string    `json:"payload"`
	ReceivedAt time.Time `json:"receivedAt"`
	// Member is whom the payload is about, when that could be read.
	Member event.MemberID `json:"-"`
}

// MayHoldProfile reports whether the payload could have a profile's text in it.
func (r Rejection) MayHoldProfile() bool {
	payload := strings.ToLower(r.Payload)
	return strings.Contains(payload, "profile") || strings.Contains(payload, "nickname") || strings.Contains(payload, "avatar")
}

// RejectionFilter selects rejections; an empty field selects all.
type RejectionFilter struct {
	IDs  []int64
	Code string
	// Below selects those with a smaller ID.
	Below int64
}

// Rejected holds rejections.
type Rejected interface {
	// Save adds the rejections whose source and origin are new.
	Save(ctx context.Context, rejections []Rejection) error
	// Explain gives a rejection a new reason.
	Explain(ctx context.Context, id int64, code, message string) error
	// List returns a page, newest first, and how many match.
	List(ctx context.Context, filter RejectionFilter, page Page) ([]Rejection, int, error)
	Delete(ctx context.Context, ids []int64) error
}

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
