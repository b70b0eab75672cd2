package ranking_test

import (
	"errors"
	"testing"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

func TestARevisionsUnknownIDIsNotTakenForAMemberWithTheSameHash(t *testing.T) {
	const members = 50_000
	var others member.Directory
	for n := range members {
		others.Enrol(id(n))
	}
	stranger := members
	for sameHash := make([]member.Number, 1); sameHash[0] == 0; {
		stranger++
		others.FindEnrolled(sameHash, []event.MemberID{id(stranger)})
	}

	s := newFixture(t, board.Rules{Formula: board.Sum})
	s.apply(t, []event.Event{planting(stranger, 1)})
	stored := s.live.PrepareSave(ranking.Record{Status: board.Finalized}, s.live.Top(nil)).Stored
	if _, err := stored.Revision.Decode(stored.Record, &others); !errors.Is(err, pack.ErrDamaged) {
		t.Errorf("a revision of %s, who is no member, gives the error %v", id(stranger), err)
	}
}
