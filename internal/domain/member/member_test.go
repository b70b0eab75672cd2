package member_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

func TestARefOpensOnlyUnderItsOwnKey(t *testing.T) {
	ours, _ := member.NewRefs([member.RefKeySize]byte{1})
	theirs, _ := member.NewRefs([member.RefKeySize]byte{2})
	ref := ours.Seal("13812345678")
	if id, ok := ours.Open(ref); !ok || id != "13812345678" || ref != ours.Seal(id) || strings.Contains(ref, "1234") {
		t.Errorf("%s opened as %q, %v", ref, id, ok)
	}
	// Apps keep refs, so one key must give the same in every release.
	if want := "~LObJYIbfmFjABhUiDRZ7x1777QMW0J--EMXrf4iOd_2cI1t4SJob"; ref != want {
		t.Errorf("the ref is %s, want %s", ref, want)
	}
	if _, ok := theirs.Open(ref); ok {
		t.Error("another key opened it")
	}
}

func TestTextsMatchAMapThroughGrowthAndCompaction(t *testing.T) {
	dice, want := rand.New(rand.NewPCG(1, 1)), map[member.Number]string{}
	var texts, early member.Texts
	var wantEarly map[member.Number]string
	for i := range 40_000 {
		m, text := member.Number(1+dice.IntN(3000)), strings.Repeat(fmt.Sprint(i), dice.IntN(40))
		if texts.Set(m, text); text == "" {
			delete(want, m)
		} else {
			want[m] = text
		}
		if i == 1000 {
			early, wantEarly = texts.Snapshot(), maps.Clone(want)
		}
	}
	if !maps.Equal(maps.Collect(texts.All()), want) || !maps.Equal(maps.Collect(early.All()), wantEarly) {
		t.Error("the texts, or their early clone, differ from the map")
	}
}

func TestMembersAreNumberedInOrderOfFirstMention(t *testing.T) {
	var d member.Directory
	for round := range 2 {
		for n := 1; n <= 5000; n++ {
			id := event.MemberID(fmt.Sprint("m", n))
			if known := d.Find(id) != 0; known != (round == 1) || int(d.Enrol(id)) != n || d.ID(member.Number(n)) != id {
				t.Fatalf("round %d: %s is number %d", round, id, d.Find(id))
			}
		}
	}
	found, ids := make([]member.Number, 5002), make([]event.MemberID, 5002)
	for n := range ids {
		ids[n] = event.MemberID(fmt.Sprint("m", n))
	}
	d.FindAll(found, ids)
	for n, m := range found {
		if int(m) != n%5001 {
			t.Fatalf("m%d was found as number %d", n, m)
		}
	}
}
