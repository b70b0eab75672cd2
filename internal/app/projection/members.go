package projection

import (
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// Referent returns the member whom a caller names by ref. A masked id is not
// accepted in the clear, or callers could test which numbers are members'.
func (v *View) Referent(ref string, caller event.MemberID) (member.Number, error) {
	id, sealed := v.Shelf.Refs.Open(ref)
	if !sealed && (member.MaskID(ref) == ref || ref == string(caller)) {
		id = ref
	}
	m := v.Members.Find(event.MemberID(id))
	if m == 0 || v.Hidden.Get(m) {
		return 0, fault.New(fault.NotFound, "member_not_found", "ref: names no member")
	}
	return m, nil
}

// Decode reads a stored revision, which must be of a position that v has reached,
// and finds its members. It takes the lock itself.
func (v *View) Decode(revision ranking.Revision) (ranking.Standings, []ranking.Row, error) {
	var names *member.Names
	v.Read(func() { names = v.Members.FreezeNames() })
	return ranking.DecodeStandings(revision.Data, names, func(found []member.Number, ids []event.MemberID) {
		v.Read(func() { v.Members.FindAll(found, ids) })
	})
}
