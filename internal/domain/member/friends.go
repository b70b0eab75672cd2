package member

import (
	"iter"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Friends holds the latest statement about each pair of members. The zero
// Friends is ready to use.
type Friends struct {
	// Ties are numbered from 1, like members, so that they can key the same
	// storage.
	byPair   map[[2]Number]Number
	ties     Column[tie]
	eventIDs Texts
	newest   Column[Number]
}

// tie is a pair, threaded into the list of each of its two members.
type tie struct {
	pair   [2]Number
	older  [2]Number
	at     event.Instant
	linked bool
}

// State takes a friendship event, unless a later one is already held.
func (f *Friends) State(a, b Number, at event.Instant, id string, linked bool) {
	pair := [2]Number{min(a, b), max(a, b)}
	n, known := f.byPair[pair]
	t := f.ties.Get(n)
	if known && !supersedes(at, id, t.at, f.eventIDs.Get(n)) {
		return
	}
	if !known {
		if f.byPair == nil {
			f.byPair = map[[2]Number]Number{}
		}
		n = Number(len(f.byPair) + 1)
		f.byPair[pair], t.pair = n, pair
		for side, m := range pair {
			t.older[side] = f.newest.Get(m)
			f.newest.Set(m, n)
		}
	}
	t.at, t.linked = at, linked
	f.ties.Set(n, t)
	f.eventIDs.Set(n, id)
}

// Of yields m's friends.
func (f *Friends) Of(m Number) iter.Seq[Number] {
	return func(yield func(Number) bool) {
		for n := f.newest.Get(m); n != 0; {
			t, side := f.ties.Get(n), 0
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

// Write encodes f.
func (f *Friends) Write(w *pack.Writer) {
	w.Count(len(f.byPair))
	for n, t := range f.ties.All() {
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
		f.State(Number(r.Uint()), Number(r.Uint()), event.Instant(r.Int()), r.Text(), r.Bool())
	}
}
