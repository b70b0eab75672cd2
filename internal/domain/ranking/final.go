package ranking

import (
	"errors"

	"leaderboard/internal/domain/board"
)

// ErrFinal is a Repository's refusal to change standings that may have been paid from.
var ErrFinal = errors.New("a finalized period cannot be reopened, nor a revision overwritten")

// MayBecome reports whether a stored record may be replaced by next. A finalized
// one keeps its bounds, and changes its standings only by the next revision.
func (r Record) MayBecome(next Record) bool {
	if r.Status != board.Finalized {
		return true
	}
	sameRevision := next.Revision == r.Revision && next.Digest == r.Digest && next.Position == r.Position && next.Count == r.Count
	return next.Status == board.Finalized && next.Period == r.Period && (sameRevision || next.Revision == r.Revision+1)
}
