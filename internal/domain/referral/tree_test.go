package referral_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

func TestALinkHoldsWhileAnyEventStatesIt(t *testing.T) {
	var tree referral.Tree
	tree.Add(2, 1, "first")
	tree.Add(2, 1, "second")
	tree.Withdraw(2, "first")
	if tree.Referrer(2) != 1 || tree.EventID(2) != "second" {
		t.Errorf("the referrer is %d, by event %q", tree.Referrer(2), tree.EventID(2))
	}
	tree.Withdraw(2, "second")
	if directs := slices.Collect(tree.Directs(1)); tree.Referrer(2) != 0 || len(directs) != 0 {
		t.Errorf("the referrer is %d, whose directs are %v", tree.Referrer(2), directs)
	}
}

// Batches of random referrals and moves are checked against a plain map.
func TestAPendingTreeRefusesExactlySecondReferrersAndCycles(t *testing.T) {
	const members = 30
	var tree referral.Tree
	dice, referrers, eventIDs := rand.New(rand.NewPCG(1, 1)), map[member.Number]member.Number{}, map[member.Number]string{}
	for batch := range 200 {
		pending, accepted := tree.Pending(), []func(){}
		for i := range 1 + dice.IntN(10) {
			m, referrer, id := member.Number(1+dice.IntN(members)), member.Number(1+dice.IntN(members)), fmt.Sprint(batch, "-", i)
			var replaced referral.Referral
			want := ""
			for above := referrer; above != 0; above = referrers[above] {
				if above == m {
					want = "referral_cycle"
				}
			}
			if referrers[m] != 0 && (referrers[m] == referrer || dice.IntN(2) == 0) {
				replaced = referral.Referral{Member: m, EventID: eventIDs[m]}
			} else if referrers[m] != 0 && m != referrer {
				want = "referrer_conflict"
			}
			refusal := pending.Add(referral.Referral{Member: m, EventID: id}, referrer, replaced)
			if refusal == nil && want != "" || refusal != nil && refusal.Code != want {
				t.Fatalf("%d under %d gave %v, want %q", m, referrer, refusal, want)
			}
			if refusal == nil {
				referrers[m], eventIDs[m] = referrer, id
				accepted = append(accepted, func() {
					if replaced.Member != 0 {
						tree.Withdraw(m, replaced.EventID)
					}
					tree.Add(m, referrer, id)
				})
			}
		}
		for _, apply := range accepted {
			apply()
		}
		listed := 0
		for m := member.Number(1); m <= members; m++ {
			for direct := range tree.Directs(m) {
				listed++
				if referrers[direct] != m || tree.Referrer(direct) != m {
					t.Fatalf("%d is listed under %d, and was referred by %d", direct, m, referrers[direct])
				}
			}
		}
		if listed != len(referrers) {
			t.Fatalf("%d directs are listed, for %d links", listed, len(referrers))
		}
	}
}

func TestAnUplineListsEachReferrerOnceAndBeforeTheirDirects(t *testing.T) {
	var tree referral.Tree
	for m, referrer := range map[member.Number]member.Number{2: 1, 3: 2, 4: 2, 5: 4} {
		tree.Add(m, referrer, "e")
	}
	upline := tree.Upline()
	for _, m := range []member.Number{3, 5, 2} {
		upline.Include(m)
	}
	if got := fmt.Sprint(upline.Steps); got != "[{1 -1} {2 0} {3 1} {4 1} {5 3}]" {
		t.Errorf("the steps are %s", got)
	}
}
