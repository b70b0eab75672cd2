package projection

import (
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/member"
)

// Restyled is whose profile or likes may have changed, for whoever keeps a copy.
type Restyled struct{ Profiles, Likes member.Column[bool] }

// TakeRestyled returns what has changed since the last call, or nil on the first,
// and where in the log the view is. It must be called inside Hold.
func (v *View) TakeRestyled() (*Restyled, store.Mark) {
	taken := v.restyled
	v.restyled = new(Restyled)
	return taken, v.mark
}

func (r *Restyled) note(journal *community.Journal) {
	if r == nil {
		return
	}
	for _, m := range journal.Reprofiled {
		r.Profiles.Set(m, true)
	}
	for _, m := range journal.Liked {
		r.Likes.Set(m, true)
	}
}
