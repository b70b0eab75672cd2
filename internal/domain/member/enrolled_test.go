package member_test

import (
	"slices"
	"strconv"
	"testing"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// About ten pairs of this many ids share a hash.
func TestFindEnrolledFindsEachMemberOfADirectoryAndOfItsSnapshot(t *testing.T) {
	const members, inSnapshot = 300_000, 290_000
	var whole, snapshot member.Directory
	ids := make([]event.MemberID, members)
	for i := range ids {
		if i == inSnapshot {
			snapshot = whole.Snapshot()
		}
		ids[i] = event.MemberID(strconv.Itoa(i))
		whole.Enrol(ids[i])
	}
	for _, d := range []*member.Directory{&whole, &snapshot} {
		var found [member.Batch]member.Number
		var want member.Number
		for batch := range slices.Chunk(ids[:d.Len()], member.Batch) {
			d.FindEnrolled(found[:len(batch)], batch)
			for i, id := range batch {
				want++
				if found[i] != want {
					t.Fatalf("%q is member %d of %d, want %d", id, found[i], d.Len(), want)
				}
			}
		}
	}
}
