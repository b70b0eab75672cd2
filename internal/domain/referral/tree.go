// Package referral keeps who referred whom. Nothing here recurses, since a
// chain may be as deep as the community is large.
package referral

import (
	"iter"
	"slices"
	"strings"

	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// Move records that a member's referrer changed from From, which may be nobody.
type Move struct{ Member, From member.Number }

// Tree is the forest of referrals. A link holds while any live event states it.
// The zero Tree is ready to use.
type Tree struct {
	referrers member.Column[member.Number]
	kin       member.Column[kin]
	// statements holds the id of the oldest live event that states each link.
	statements member.Texts
	// repeats takes the ids after the first, which few links have.
	repeats map[member.Number][]string
}

// kin threads a member into the list of their referrer's directs.
type kin struct{ firstDirect, next, previous member.Number }

// Referrer returns who referred m, or 0.
func (t *Tree) Referrer(m member.Number) member.Number { return t.referrers.Get(m) }

// Statement returns the id of the oldest live event that states m's referrer.
func (t *Tree) Statement(m member.Number) string { return t.statements.Get(m) }

func (t *Tree) allStatements(m member.Number) []string {
	if t.Referrer(m) == 0 {
		return nil
	}
	return append([]string{t.Statement(m)}, t.repeats[m]...)
}

// Directs yields the members whom m referred.
func (t *Tree) Directs(m member.Number) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		for d := t.kin.Get(m).firstDirect; d != 0 && yield(d); {
			d = t.kin.Get(d).next
		}
	}
}

// State records an event that a Draft has allowed.
func (t *Tree) State(m, referrer member.Number, eventID string) {
	if t.Referrer(m) != 0 {
		if t.repeats == nil {
			t.repeats = map[member.Number][]string{}
		}
		t.repeats[m] = append(t.repeats[m], strings.Clone(eventID))
		return
	}
	t.statements.Set(m, eventID)
	t.referrers.Set(m, referrer)
	next := t.kin.Get(referrer).firstDirect
	t.rethread(m, func(k *kin) { k.next, k.previous = next, 0 })
	t.rethread(next, func(k *kin) { k.previous = m })
	t.rethread(referrer, func(k *kin) { k.firstDirect = m })
}

// Withdraw cancels an event, and with the last one the link.
func (t *Tree) Withdraw(m member.Number, eventID string) {
	left := slices.DeleteFunc(t.allStatements(m), func(id string) bool { return id == eventID })
	delete(t.repeats, m)
	if len(left) > 0 {
		t.statements.Set(m, left[0])
		if len(left) > 1 {
			t.repeats[m] = left[1:]
		}
		return
	}
	was := t.kin.Get(m)
	t.rethread(was.next, func(k *kin) { k.previous = was.previous })
	t.rethread(was.previous, func(k *kin) { k.next = was.next })
	if was.previous == 0 {
		t.rethread(t.Referrer(m), func(k *kin) { k.firstDirect = was.next })
	}
	t.statements.Set(m, "")
	t.referrers.Set(m, 0)
}

func (t *Tree) rethread(m member.Number, change func(*kin)) {
	if m != 0 {
		k := t.kin.Get(m)
		change(&k)
		t.kin.Set(m, k)
	}
}

// FreezeReferrers returns a copy that answers Referrer and Upline and that
// later events do not reach.
func (t *Tree) FreezeReferrers() *Tree { return &Tree{referrers: t.referrers.Clone()} }

// Write encodes t.
func (t *Tree) Write(w *pack.Writer) {
	member.WriteEach(w, t.referrers.All(), func(m, referrer member.Number) {
		w.Uint(uint64(referrer))
		w.Text(t.Statement(m))
		w.Count(len(t.repeats[m]))
		for _, id := range t.repeats[m] {
			w.Text(id)
		}
	})
}

// Read fills an empty tree from what Write wrote.
func (t *Tree) Read(r *pack.Reader) {
	member.ReadEach(r, func(m member.Number) {
		referrer := member.Number(r.Uint())
		t.State(m, referrer, r.Text())
		for range r.Count() {
			t.State(m, referrer, r.Text())
		}
	})
}
