package member

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Friends holds the latest statement about each pair of members. The zero
// Friends is ready to use.
type Friends struct {
	// Links are numbered from 1, like members, so that they can key the same
	// storage.
	byPair   map[[2]Number]Number
	count    Number
	links    Column[link]
	eventIDs Texts
	newest   Column[Number]
}

// link is a pair. older continues the linked list of each of its two members.
type link struct {
	pair   [2]Number
	older  [2]Number
	at     event.Instant
	linked bool
}

// Set takes a friendship event, unless a later one is already held.
func (f *Friends) Set(a, b Number, at event.Instant, id string, linked bool) {
	pair := [2]Number{min(a, b), max(a, b)}
	n, known := f.byPair[pair]
	t := f.links.Get(n)
	if known && !supersedes(at, id, t.at, f.eventIDs.Get(n)) {
		return
	}
	if !known {
		if f.byPair == nil {
			f.byPair = map[[2]Number]Number{}
		}
		f.count++
		n = f.count
		f.byPair[pair], t.pair = n, pair
		for side, m := range pair {
			t.older[side] = f.newest.Get(m)
			f.newest.Set(m, n)
		}
	}
	t.at, t.linked = at, linked
	f.links.Set(n, t)
	f.eventIDs.Set(n, id)
}

// Between returns the latest statement about a pair.
func (f *Friends) Between(a, b Number) (linked bool, at event.Instant, eventID string) {
	for n := f.newest.Get(a); n != 0; {
		l := f.links.Get(n)
		side := slices.Index(l.pair[:], a)
		if l.pair[1-side] == b {
			return l.linked, l.at, f.eventIDs.Get(n)
		}
		n = l.older[side]
	}
	return false, 0, ""
}

// Of yields m's friends.
func (f *Friends) Of(m Number) iter.Seq[Number] {
	return func(yield func(Number) bool) {
		for n := f.newest.Get(m); n != 0; {
			t, side := f.links.Get(n), 0
			if t.pair[1] == m {
				side = 1
			}
			if t.linked && !yield(t.pair[1-side]) {
				return
			}
			n = t.older[side]
		}
	}
}

// Snapshot returns a copy to read, which later changes to f do not reach.
func (f *Friends) Snapshot() Friends {
	return Friends{count: f.count, links: f.links.Snapshot(), eventIDs: f.eventIDs.Snapshot(), newest: f.newest.Snapshot()}
}

// Write encodes f.
func (f *Friends) Write(w *pack.Writer) {
	w.Count(int(f.count))
	for n, t := range f.links.All() {
		w.Uint(uint64(t.pair[0]))
		w.Uint(uint64(t.pair[1]))
		w.Int(int64(t.at))
		w.Text(f.eventIDs.Get(n))
		w.Bool(t.linked)
		w.Pause()
	}
}

// Read fills empty friends from what Write wrote.
func (f *Friends) Read(r *pack.Reader) {
	for range r.Count() {
		f.Set(Number(r.Uint()), Number(r.Uint()), event.Instant(r.Int()), r.Text(), r.Bool())
	}
}
