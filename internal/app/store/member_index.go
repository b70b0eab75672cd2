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
