// Package referral keeps who referred whom. Nothing here recurses, since a
// chain may be as deep as the community is large.
package referral

import (
	"iter"
	"slices"
	"strings"

	"leaderboard/internal/domain/cow"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// Move records that a member's referrer changed from From, which may be nobody.
type Move struct{ Member, From member.Number }

// Tree is the forest of referrals. A link holds while any live event states it.
// The zero Tree is ready to use.
type Tree struct {
	referrers member.Column[member.Number]
	siblings  member.Column[siblings]
	// eventIDs holds the id of the oldest live event that states each link.
	eventIDs member.Texts
	// repeats takes the ids after the first, which few links have.
	repeats cow.Map[member.Number, []string]
}

// siblings places a member in the linked list of their referrer's directs.
type siblings struct{ firstDirect, next, previous member.Number }

// Referrer returns who referred m, or 0.
func (t *Tree) Referrer(m member.Number) member.Number { return t.referrers.Get(m) }

// EventID returns the id of the oldest live event that states m's referrer.
func (t *Tree) EventID(m member.Number) string { return t.eventIDs.Get(m) }

func (t *Tree) allEventIDs(m member.Number) []string {
	if t.Referrer(m) == 0 {
		return nil
	}
	return append([]string{t.EventID(m)}, t.repeats.Get(m)...)
}

// Directs yields the members whom m referred.
func (t *Tree) Directs(m member.Number) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		for d := t.siblings.Get(m).firstDirect; d != 0 && yield(d); {
			d = t.siblings.Get(d).next
		}
	}
}

// Add records an event that a PendingTree has allowed.
func (t *Tree) Add(m, referrer member.Number, eventID string) {
	if t.Referrer(m) != 0 {
		t.repeats.Set(m, append(t.repeats.Get(m), strings.Clone(eventID)))
		return
	}
	t.eventIDs.Set(m, eventID)
	t.referrers.Set(m, referrer)
	next := t.siblings.Get(referrer).firstDirect
	t.relink(m, func(k *siblings) { k.next, k.previous = next, 0 })
	t.relink(next, func(k *siblings) { k.previous = m })
	t.relink(referrer, func(k *siblings) { k.firstDirect = m })
}

// Withdraw cancels an event, and with the last one the link.
func (t *Tree) Withdraw(m member.Number, eventID string) {
	left := slices.DeleteFunc(t.allEventIDs(m), func(id string) bool { return id == eventID })
	t.repeats.Delete(m)
	if len(left) > 0 {
		t.eventIDs.Set(m, left[0])
		if len(left) > 1 {
			t.repeats.Set(m, left[1:])
		}
		return
	}
	was := t.siblings.Get(m)
	t.relink(was.next, func(k *siblings) { k.previous = was.previous })
	t.relink(was.previous, func(k *siblings) { k.next = was.next })
	if was.previous == 0 {
		t.relink(t.Referrer(m), func(k *siblings) { k.firstDirect = was.next })
	}
	t.eventIDs.Set(m, "")
	t.referrers.Set(m, 0)
}

func (t *Tree) relink(m member.Number, change func(*siblings)) {
	if m != 0 {
		k := t.siblings.Get(m)
		change(&k)
		t.siblings.Set(m, k)
	}
}

// Snapshot returns a copy that later changes to t do not reach.
func (t *Tree) Snapshot() Tree {
	return Tree{t.referrers.Snapshot(), t.siblings.Snapshot(), t.eventIDs.Snapshot(), t.repeats.Snapshot()}
}

// Write encodes t.
func (t *Tree) Write(w *pack.Writer) {
	member.WriteEach(w, t.referrers.All(), func(m, referrer member.Number) {
		w.Uint(uint64(referrer))
		w.Text(t.EventID(m))
		w.Count(len(t.repeats.Get(m)))
		for _, id := range t.repeats.Get(m) {
			w.Text(id)
		}
	})
}

// Read fills an empty tree from what Write wrote.
func (t *Tree) Read(r *pack.Reader) {
	member.ReadEach(r, func(m member.Number) {
		referrer := member.Number(r.Uint())
		t.Add(m, referrer, r.Text())
		for range r.Count() {
			t.Add(m, referrer, r.Text())
		}
	})
}
