package store

import (
	"context"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Erasure is a member's erasure that has been logged, while copies of their profile may
// still be stored.
type Erasure struct {
	// Position is that of the erasure's entry in the log.
	Position event.Position
	User     event.MemberID
	// Member is 0 if the log had not named the member before.
	Member      member.Number
	KeepRegions bool
	// Metadata lists the positions of the member's events that have metadata.
	Metadata []event.Position
}

// Erasures holds the unfinished erasures. Add and Remove need the lock.
type Erasures interface {
	Add(ctx context.Context, e Erasure) error
	// Unfinished returns the oldest first.
	Unfinished(ctx context.Context) ([]Erasure, error)
	Remove(ctx context.Context, position event.Position) error
}

// Profiles reaches the stored copies of a member's profile. The methods that search need
// no lock, and those that change what was found do.
type Profiles interface {
	// Chunks returns where each chunk starts that holds one of the member's profiles or
	// posts, or any of some positions.
	Chunks(ctx context.Context, id event.MemberID, positions []event.Position) ([]event.Position, error)
	// ReadLog visits the entries of some chunks.
	ReadLog(ctx context.Context, chunks []event.Position, visit func([]event.Event)) error
	// RewriteLog lets change edit them in place.
	RewriteLog(ctx context.Context, chunks []event.Position, change func([]event.Event)) error
	// ClearDigests drops the digests of the member's profile events. Their ids stay taken.
	ClearDigests(ctx context.Context, id event.MemberID) error
	// RankingRows returns the member's stored ranking rows that have a profile.
	RankingRows(ctx context.Context, id event.MemberID) ([]int64, error)
	// ClearRankings empties the profile in those of some rows that are still the member's.
	ClearRankings(ctx context.Context, id event.MemberID, rows []int64) error
}
