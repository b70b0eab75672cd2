package referral_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/referral"
)

// community logs referrals one at a time.
type community struct {
	referral.Tree
	position event.Position
}

// refer returns the code of the refusal, if there is one.
func (c *community) refer(m, referrer member.Number, e event.Event) string {
	pending := c.Pending()
	e.Kind = event.Referral
	if pending.Date(m, &e) {
		e.Undoes = &event.Event{ID: e.Target}
	}
	if refusal := pending.Apply(m, &e, referrer); refusal != nil {
		return refusal.Code
	}
	c.apply(m, referrer, &e)
	return ""
}

func (c *community) apply(m, referrer member.Number, e *event.Event) {
	c.position++
	c.Set(m, c.Links(m).After(e, referrer), c.position)
}

func (c *community) retract(m member.Number, id string) {
	c.apply(m, 0, &event.Event{Kind: event.Retraction, Target: id, Undoes: &event.Event{ID: id}})
}

// referrers spells m's referrer just before each of the instants 10, 20, 30 and 40.
func referrers(tree *referral.Tree, m member.Number, position event.Position) (spelled string) {
	for end := event.Instant(10); end <= 40; end += 10 {
		spelled += fmt.Sprint(tree.AsOf(member.AsOf{Before: end, FirstBefore: end, Position: position}).Referrer(m))
	}
	return spelled
}

func TestALinkHoldsWhileAnyEventStatesIt(t *testing.T) {
	var c community
	c.refer(2, 1, event.Event{ID: "first", At: 5})
	c.refer(2, 1, event.Event{ID: "second", At: 15})
	c.retract(2, "first")
	if got := referrers(&c.Tree, 2, c.position); got != "0111" {
		t.Errorf("the referrers are %s", got)
	}
	c.retract(2, "second")
	if directs := slices.Collect(c.AsOf(member.Latest).Directs(1)); len(directs) != 0 {
		t.Errorf("the directs are %v", directs)
	}
}

func TestEachPositionKeepsWhatWasKnownOfEachTime(t *testing.T) {
	var c community
	c.refer(9, 1, event.Event{ID: "join", At: 5})
	c.refer(9, 2, event.Event{ID: "move", At: 25, Target: "join"})
	c.refer(9, 3, event.Event{ID: "correction", At: 15, Target: "move"})
	c.retract(9, "correction")

	var w pack.Writer
	var restored referral.Tree
	c.Write(&w)
	restored.Read(pack.NewReader(string(w.Bytes)))
	for position, want := range []string{"0000", "1111", "1122", "1333", "1000"} {
		for _, tree := range []*referral.Tree{&c.Tree, &restored} {
			if got := referrers(tree, 9, event.Position(position)); got != want {
				t.Errorf("at position %d the referrers are %s, want %s", position, got, want)
			}
		}
	}
}

// Batches of random referrals and moves are checked against a plain map.
func TestAPendingTreeRefusesExactlySecondReferrersAndCycles(t *testing.T) {
	const members = 30
	var c community
	dice, referrers, eventIDs := rand.New(rand.NewPCG(1, 1)), map[member.Number]member.Number{}, map[member.Number]string{}
	for batch := range 200 {
		pending, accepted := c.Pending(), []func(){}
		for i := range 1 + dice.IntN(10) {
			m, referrer := member.Number(1+dice.IntN(members)), member.Number(1+dice.IntN(members))
			e := event.Event{Kind: event.Referral, ID: fmt.Sprint(batch, "-", i), At: event.Instant(1 + 10*batch + i)}
			want := ""
			for above := referrer; above != 0; above = referrers[above] {
				if above == m {
					want = "referral_cycle"
				}
			}
			if referrers[m] != 0 && (referrers[m] == referrer || dice.IntN(2) == 0) {
				e.Target = eventIDs[m]
			} else if referrers[m] != 0 && m != referrer {
				want = "referrer_conflict"
			}
			pending.Date(m, &e)
			refusal := pending.Apply(m, &e, referrer)
			if refusal == nil && want != "" || refusal != nil && refusal.Code != want {
				t.Fatalf("%d under %d gave %v, want %q", m, referrer, refusal, want)
			}
			if refusal == nil {
				referrers[m], eventIDs[m] = referrer, e.ID
				accepted = append(accepted, func() { c.apply(m, referrer, &e) })
			}
		}
		for _, apply := range accepted {
			apply()
		}
		tree, listed := c.AsOf(member.Latest), 0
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
	var c community
	for m, referrer := range map[member.Number]member.Number{2: 1, 3: 2, 4: 2, 5: 4} {
		c.refer(m, referrer, event.Event{ID: "e"})
	}
	upline := c.AsOf(member.Latest).Upline()
	for _, m := range []member.Number{3, 5, 2} {
		upline.Include(m)
	}
	if got := fmt.Sprint(upline.Steps); got != "[{1 -1} {2 0} {3 1} {4 1} {5 3}]" {
		t.Errorf("the steps are %s", got)
	}
}
