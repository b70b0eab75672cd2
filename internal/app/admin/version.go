package admin

import (
	"encoding/json"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/virtual"
)

var (
	errChanged = fault.New(fault.PreconditionFailed, "version_changed", "If-Match: it has changed since that version was read; read it again")
	errDeleted = fault.New(fault.PreconditionFailed, "version_changed", "If-Match: it does not exist, and may have been deleted since it was read")
)

// ErrExists refuses a change whose Precondition is Absent.
var ErrExists = fault.New(fault.PreconditionFailed, "already_exists", "If-None-Match: it already exists")

// Editable is what two admins may edit at once.
type Editable interface {
	board.LeaderboardConfig | board.Definition | virtual.VirtualAccount
}

// Version is a hash of a value's content, so every instance gives the same one.
type Version string

// AnyVersion matches whatever exists.
const AnyVersion Version = "*"

// VersionOf returns a value's version.
func VersionOf[T Editable](value *T) Version {
	encoded, _ := json.Marshal(value) // these types always encode
	return Version(shortHash(encoded))
}

// Precondition is what an admin expects of the thing that they change. The zero
// value expects nothing. One that fails gives version_changed or already_exists.
type Precondition struct {
	// OneOf, unless it is nil, lists the versions that it may have.
	OneOf []Version
	// Absent expects that it does not exist.
	Absent bool
}

// checkPrecondition takes nil for a value that does not exist.
func checkPrecondition[T Editable](expected Precondition, present *T) error {
	switch {
	case expected.Absent && present != nil:
		return ErrExists
	case expected.OneOf == nil:
		return nil
	case present == nil:
		return errDeleted
	case slices.Contains(expected.OneOf, AnyVersion) || slices.Contains(expected.OneOf, VersionOf(present)):
		return nil
	}
	return errChanged
}
