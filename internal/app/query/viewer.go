package query

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Viewer is who is asking: the public, a member, or a service with a role.
type Viewer struct {
	ID      event.MemberID
	Trusted bool
}

// Sees returns a member's identity, masked unless it is the viewer's own or the
// viewer is trusted. The ref is the same for everyone.
func (v Viewer) Sees(id event.MemberID, card event.Card, refs member.Refs) Identity {
	shown := Identity{Ref: string(id), UserID: id, Nickname: card.Nickname, Avatar: card.Avatar}
	masked := member.MaskID(string(id))
	if masked != string(id) {
		shown.Ref = refs.Seal(string(id))
	}
	if !v.Trusted && v.ID != id {
		shown.UserID, shown.Nickname = event.MemberID(masked), member.MaskNickname(card.Nickname)
	}
	return shown
}
