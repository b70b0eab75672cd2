package store

import (
	"context"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

// Mark is a place in one particular history of the log. The stamp is random,
// so a log that was restored and then grew again does not match it.
type Mark struct {
	Position event.Position
	Stamp    int64
}

// Chunk is a run of entries as event.Pack encodes them.
type Chunk struct {
	End  Mark
	Data string
}

// Range selects the chunks that overlap a stretch of the log and move a score
// from one time up to another.
type Range struct {
	First, Last event.Position
	From, To    event.Instant
}

// Unmatched is a retraction whose target has not arrived.
type Unmatched struct {
	ID       string `json:"id"`
	TargetID string `json:"targetId"`
}

// Log is the event log, and its index by event id.
type Log interface {
	// After returns the next chunks, up to limit. It fails with ErrDiverged
	// when the log does not hold mark.
	After(ctx context.Context, mark Mark, limit int) ([]Chunk, error)
	// Scan visits chunks in order.
	Scan(ctx context.Context, within Range, visit func(Chunk) error) error
	// Known describes the ids and targets that the log knows; for targets it
	// includes the event.
	Known(ctx context.Context, ids, targets []string) (map[string]community.Known, error)
	// Unmatched returns a page of the retractions that match nothing, and their number.
	Unmatched(ctx context.Context, page Page) ([]Unmatched, int, error)
	// Correct changes the index for a batch, before that is appended. It needs the lock.
	Correct(ctx context.Context, corrections community.Corrections) error
	// Append adds events to a log that ends at after. It needs the lock.
	Append(ctx context.Context, after Mark, events []event.Event) (Mark, error)
	// Erase blanks a member's profiles in the log and in stored rankings, and
	// returns what they held. It needs the lock.
	Erase(ctx context.Context, id event.MemberID) ([]event.Card, error)
}

// Checkpoint is an encoded community.State and where in the log it was taken.
type Checkpoint struct {
	Mark  Mark
	Parts [][]byte
}

// Checkpoints holds the one latest checkpoint.
type Checkpoints interface {
	// Load returns the zero Checkpoint when there is none.
	Load(ctx context.Context) (Checkpoint, error)
	// Discard drops it, and bars any taken up to that position. It needs the lock.
	Discard(ctx context.Context, upTo event.Position) error
}
