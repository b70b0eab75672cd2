package tabular

import (
	"slices"

	"leaderboard/internal/domain/event"
)

// subject identifies something that a later row overwrites, such as a member's
// profile or a pair's friendship, with the row's time if it has one. It is zero for
// other rows.
type subject struct {
	kind event.Kind
	keys [2]string
	at   string
}

func subjectOf(s *schema, v *values) subject {
	if s.subject == 0 || v[chainID] != "" || s.kind == event.Referral && v[occurredAt] != "" {
		return subject{}
	}
	about, next := subject{kind: s.kind, at: v[occurredAt]}, 0
	for f := range s.subject.all {
		about.keys[next] = v[f]
		next++
	}
	if s.kind == event.Friendship {
		slices.Sort(about.keys[:])
	}
	return about
}
