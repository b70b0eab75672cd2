// Package index keeps members in rank order. Finding a rank, finding who is at a
// place and moving a member all take logarithmic time, and a snapshot takes none.
package index

import (
	"encoding/binary"
	"iter"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Ordering is the part of a board's rules that turns scores into ranks.
type Ordering struct {
	Order board.Order
	Ties  board.Ties
}

// Sortable maps scores so that better ones are smaller. It is its own inverse.
func (o Ordering) Sortable(score event.Amount) event.Amount {
	if o.Order == board.Ascending {
		return score
	}
	return -score
}

// RankAfter ranks the entry at a place (from 0), given the rank of the one
// before it and whether their scores are equal.
func (o Ordering) RankAfter(previousRank, place int, tied bool) int {
	switch {
	case tied && o.Ties != board.Earliest:
		return previousRank
	case o.Ties == board.Dense:
		return previousRank + 1
	}
	return place + 1
}

// Key places a member with a score, which they reached at a time.
func (o Ordering) Key(m member.Number, id event.MemberID, score event.Amount, at event.Instant) Key {
	var tie [12]byte
	rest := tie[:]
	if o.Ties == board.Earliest {
		binary.BigEndian.PutUint64(rest, uint64(at)^1<<63)
		rest = rest[8:]
	}
	copy(rest, id)
	return Key{int64(o.Sortable(score)), binary.BigEndian.Uint64(tie[:]), binary.BigEndian.Uint32(tie[8:]), m}
}

// Item is where a member stands in a table. Place counts from 0.
type Item struct {
	Member      member.Number
	Place, Rank int
	Score       event.Amount
}

// Table is a set of members in rank order: a whole board, one region of it, or
// a circle of friends.
type Table struct {
	Ordering
	members tree
	// scores holds each distinct score once, under dense ties.
	scores tree
}

// Sort sorts keys into a table.
func Sort(o Ordering, names *member.Names, keys []Key) *Table {
	sort(names, keys)
	return NewTable(o, names, slices.Values(keys))
}

// NewTable loads keys that are already in order.
func NewTable(o Ordering, names *member.Names, sorted iter.Seq[Key]) *Table {
	t := &Table{Ordering: o, members: newTree(names, sorted)}
	if o.Ties == board.Dense {
		t.scores = newTree(names, func(yield func(Key) bool) {
			previous := Key{member: 1}
			for k := range t.Keys() {
				score := Key{score: k.score}
				if score != previous && !yield(score) {
					return
				}
				previous = score
			}
		})
	}
	return t
}

// Keys yields the keys in order.
func (t *Table) Keys() iter.Seq[Key] { return t.members.between(0, t.Len()) }

// Len is the number of members ranked.
func (t *Table) Len() int { return t.members.len() }

// Better counts the members whose score is better than score.
func (t *Table) Better(score event.Amount) int {
	return t.members.place(Key{score: int64(t.Sortable(score))})
}

// NoWorse counts the members whose score is score or better.
func (t *Table) NoWorse(score event.Amount) int {
	return t.members.place(Key{score: int64(t.Sortable(score)) + 1})
}

// ScoreAt returns the score at a place, which must exist.
func (t *Table) ScoreAt(place int) event.Amount {
	return t.Sortable(event.Amount(t.members.at(place).score))
}

// Find returns where a key stands, if it is in t.
func (t *Table) Find(k Key) (Item, bool) {
	place, found := t.members.find(k)
	if !found {
		return Item{}, false
	}
	return Item{Member: k.member, Place: place, Rank: t.Rank(k), Score: t.Sortable(event.Amount(k.score))}, true
}

// Snapshot returns a Table that is independent of t from now on. names must cover
// its members.
func (t *Table) Snapshot(names *member.Names) *Table {
	return &Table{t.Ordering, t.members.snapshot(names), t.scores.snapshot(names)}
}

// UseNames points t at names that cover further members.
func (t *Table) UseNames(names *member.Names) { t.members.names = names }

// Rank ranks a key that is in the table.
func (t *Table) Rank(k Key) int {
	switch t.Ties {
	case board.Dense:
		return t.scores.place(Key{score: k.score}) + 1
	case board.Earliest:
		return t.members.place(k) + 1
	default:
		return t.members.place(Key{score: k.score}) + 1
	}
}

// Items yields the members from one place up to another.
func (t *Table) Items(from, to int) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		e := Item{Place: from}
		for k := range t.members.between(from, to) {
			score := t.Sortable(event.Amount(k.score))
			if e.Place == from {
				e.Rank = t.Rank(k)
			} else {
				e.Rank = t.RankAfter(e.Rank, e.Place, score == e.Score)
			}
			e.Member, e.Score = k.member, score
			if !yield(e) {
				return
			}
			e.Place++
		}
	}
}

// Insert adds a key that is not in t.
func (t *Table) Insert(k Key) {
	if t.Ties == board.Dense && !t.holdsScore(k) {
		t.scores.insert(Key{score: k.score})
	}
	t.members.insert(k)
}

// Remove takes out a key that is in t.
func (t *Table) Remove(k Key) {
	t.members.remove(k)
	if t.Ties == board.Dense && !t.holdsScore(k) {
		t.scores.remove(Key{score: k.score})
	}
}

func (t *Table) holdsScore(k Key) bool {
	first := t.members.place(Key{score: k.score})
	return first < t.Len() && t.members.at(first).score == k.score
}
