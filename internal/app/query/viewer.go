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
	shown := Identity{Ref: string(id), UserID: id}
	var masked string
	if v.Trusted || v.ID == id {
		masked = member.MaskID(string(id))
	} else {
		masked, card = member.Mask(string(id), card)
		shown.UserID = event.MemberID(masked)
	}
	if masked != string(id) {
		shown.Ref = refs.Seal(string(id))
	}
	shown.Nickname, shown.Avatar = card.Nickname, card.Avatar
	return shown
}
