package store

import (
	"context"

	"leaderboard/internal/domain/event"
)

// IndexBucket is one part of a segment of the members' index. A segment covers
// the log from First to End.
type IndexBucket struct {
	Number int64
	First  event.Position
	End    Mark
	Data   string
}

// MemberIndex stores which chunks of the log concern which members. It can always
// be built again from the log, so it is written without the lock.
type MemberIndex interface {
	// IndexBuckets returns every segment's buckets that have one of the numbers,
	// in the order of First.
	IndexBuckets(ctx context.Context, numbers []int64) ([]IndexBucket, error)
	// ReplaceSegments drops the segments that begin at from or later, and stores
	// buckets, in one transaction.
	ReplaceSegments(ctx context.Context, from event.Position, buckets []IndexBucket) error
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
