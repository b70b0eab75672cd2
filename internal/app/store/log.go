package store

import (
	"context"

	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

// Mark is a position in the log, and the random stamp of the chunk that ends
// there. A log that was restored and then grew again has other stamps.
type Mark struct {
	Position event.Position
	Stamp    int64
}

// Chunk is a run of entries as event.Pack encodes them.
type Chunk struct {
	End  Mark
	Data string
}

// First is the position of the first of the chunk's entries, given their number.
func (c Chunk) First(entries int) event.Position { return c.End.Position - event.Position(entries) + 1 }

// Range selects the chunks that overlap the positions First to Last, and that
// change a score at a time in [From, To).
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
	LogLookup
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
	// Append adds events to a log that ends at after. It needs the lock. It fails
	// with ErrContended if an id is taken, and the transaction must then be
	// abandoned. That check is skipped for a batch with a Void event or a Target.
	Append(ctx context.Context, after Mark, events []event.Event) (Mark, error)
}

// Located is a logged event, and the first position of its chunk.
type Located struct {
	Event *event.Event
	Chunk event.Position
	// CancelledBy is the id of the event that retracted or replaced it, if any.
	CancelledBy string
}

// LogLookup reads chosen parts of the log.
type LogLookup interface {
	// From returns up to limit chunks, starting with the one that holds position.
	// For a position past the log's end it returns the last chunk.
	From(ctx context.Context, position event.Position, limit int) ([]Chunk, error)
	// ChunksAt returns the chunks that begin at the given positions, last first.
	ChunksAt(ctx context.Context, firsts []event.Position) ([]Chunk, error)
	// Locate returns those of the ids that are logged.
	Locate(ctx context.Context, ids []string) (map[string]Located, error)
	// ChainRetractions returns the id of the first retraction of each of the score
	// chains that has one.
	ChainRetractions(ctx context.Context, chains []string) (map[string]string, error)
}
