package ranking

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

func (o Ordering) key(m member.Number, id event.MemberID, f Figures) key {
	var tie [12]byte
	rest := tie[:]
	if o.Ties == board.Earliest {
		binary.BigEndian.PutUint64(rest, uint64(f.At)^1<<63)
		rest = rest[8:]
	}
	copy(rest, id)
	return key{int64(o.Sortable(f.Score)), binary.BigEndian.Uint64(tie[:]), binary.BigEndian.Uint32(tie[8:]), m}
}

// Entry is a member's line in a table. Place counts from 0.
type Entry struct {
	Member      member.Number
	Place, Rank int
	Score       event.Amount
}

// Table is a set of members in rank order: a whole board, one region of it, or
// a circle of friends.
type Table struct {
	Ordering
	entries index
	// scores holds each distinct score once, under dense ties.
	scores index
}

// sortedTable sorts keys into a table.
func sortedTable(o Ordering, roster *Roster, keys []key) *Table {
	roster.sort(keys)
	return newTable(o, roster, slices.Values(keys))
}

func newTable(o Ordering, roster *Roster, sorted iter.Seq[key]) *Table {
	t := &Table{Ordering: o, entries: newIndex(roster, sorted)}
	if o.Ties == board.Dense {
		t.scores = newIndex(roster, func(yield func(key) bool) {
			previous := key{member: 1}
			for k := range t.keys() {
				if score := (key{score: k.score}); score != previous {
					if previous = score; !yield(score) {
						return
					}
				}
			}
		})
	}
	return t
}

func (t *Table) keys() iter.Seq[key] { return t.entries.between(0, t.Len()) }

// Len is the number of members ranked.
func (t *Table) Len() int { return t.entries.len() }

// Better counts the members whose score is better than score.
func (t *Table) Better(score event.Amount) int {
	return t.entries.place(key{score: int64(t.Sortable(score))})
}

// NoWorse counts the members whose score is score or better.
func (t *Table) NoWorse(score event.Amount) int {
	return t.entries.place(key{score: int64(t.Sortable(score)) + 1})
}

// ScoreAt returns the score at a place, which must exist.
func (t *Table) ScoreAt(place int) event.Amount {
	return t.Sortable(event.Amount(t.entries.at(place).score))
}

// rank ranks a key that is in the table.
func (t *Table) rank(k key) int {
	switch t.Ties {
	case board.Dense:
		return t.scores.place(key{score: k.score}) + 1
	case board.Earliest:
		return t.entries.place(k) + 1
	default:
		return t.entries.place(key{score: k.score}) + 1
	}
}

// Entries yields the lines from one place up to another.
func (t *Table) Entries(from, to int) iter.Seq[Entry] {
	return func(yield func(Entry) bool) {
		e := Entry{Place: from}
		for k := range t.entries.between(from, to) {
			score := t.Sortable(event.Amount(k.score))
			if e.Place == from {
				e.Rank = t.rank(k)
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

func (t *Table) insert(k key) {
	if t.Ties == board.Dense && !t.holdsScore(k) {
		t.scores.insert(key{score: k.score})
	}
	t.entries.insert(k)
}

func (t *Table) remove(k key) {
	t.entries.remove(k)
	if t.Ties == board.Dense && !t.holdsScore(k) {
		t.scores.remove(key{score: k.score})
	}
}

func (t *Table) holdsScore(k key) bool {
	first := t.entries.place(key{score: k.score})
	return first < t.Len() && t.entries.at(first).score == k.score
}
