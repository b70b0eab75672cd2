package mirror

import (
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
)

// afterAll sorts after every key, and after whatever follows a mark in one. No UTF-8 text
// holds that byte, and no score or time starts with it.
const afterAll = "\xff"

// orderKey leads the keys of one of a split board's rankings with its own, which keeps
// each ranking in one piece. No key of a ranking holds a NUL.
func orderKey(key, withinRanking string) string {
	if key == "" {
		return withinRanking
	}
	return key + "\x00" + withinRanking
}

// rowID names an entrant's row. A member who can be in only one ranking has one row.
func rowID(h *query.Heading, key, entrant string) string {
	if !h.Layout.HasLineUnderEachKey() {
		return entrant
	}
	return key + "\x00" + entrant
}

// under returns a split board's ranking for one key.
func (v *view) under(b *published, key string) *published {
	if !b.Heading.Layout.IsSplit() {
		return b
	}
	one := new(*b)
	one.Heading.Key, one.Omitted = key, b.OmittedUnder[key]
	one.Heading.Total = v.count(one, &b.Entries, afterAll)
	return one
}

// start counts the keys of an order that belong to the rankings before b.
func (v *view) start(b *published, o *order) int {
	if b.Heading.Key == "" {
		return 0
	}
	return o.count(v, orderKey(b.Heading.Key, ""))
}

// count counts b's keys in an order that are less than one.
func (v *view) count(b *published, o *order, key string) int {
	if b.Heading.Key == "" && b.Heading.Layout.IsSplit() {
		return 0 // that of a member who belongs in no ranking
	}
	return o.count(v, orderKey(b.Heading.Key, key)) - v.start(b, o)
}

// rankKey returns as much of an entry's key as decides its rank.
func (b *published) rankKey(key string) string {
	if b.Ordering.Ties == board.Earliest {
		return key
	}
	return b.markIn(key)
}

// rank returns that of an entry's key.
func (v *view) rank(b *published, key string) int {
	if b.Ordering.Ties == board.Dense {
		return 1 + v.count(b, &b.Marks, b.rankKey(key))
	}
	return 1 + v.count(b, &b.Entries, b.rankKey(key))
}

// keyRange returns b's keys from one place up to another, as far as there are any.
func (v *view) keyRange(b *published, from, to int) keyRange {
	s, start := keyRange{published: b, from: max(0, from)}, v.start(b, &b.Entries)
	to = min(to, b.Heading.Total)
	if v.lacksAny() || s.from >= to { // the places may rest on what is lacking
		return s
	}
	s.keys, s.shown = make([]string, 0, to-s.from), make([]string, 0, to-s.from)
	prefix := len(orderKey(b.Heading.Key, ""))
	b.Entries.each(v, b.Entries.Root, start+s.from, start+to, func(key, shown string) {
		s.keys, s.shown = append(s.keys, key[prefix:]), append(s.shown, shown)
	})
	return s
}
