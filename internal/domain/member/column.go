// Package member numbers members densely and keeps what is known about each in
// flat storage that holds no pointers, so the collector has nothing to scan.
package member

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/cow"
)

// Number stands for a member in memory. Numbers run from 1 in the order of
// first mention in the log, so every instance agrees on them; 0 is nobody.
type Number uint32

const pageSize = 1024

// Column holds one value for each member, zero until set. It is a map while few
// members have a value and becomes an array of pages when many do, so a quiet
// period costs what its own members cost. The zero Column is ready to use.
type Column[T comparable] struct {
	sparse  cow.Map[Number, T]
	highest Number
	pages   []*[pageSize]T
	// owned marks the pages that no snapshot shares. While it is nil, the list
	// of pages is shared too.
	owned []bool
}

// Get returns m's value.
func (c *Column[T]) Get(m Number) (value T) {
	if page := int(m / pageSize); page < len(c.pages) && c.pages[page] != nil {
		return c.pages[page][m%pageSize]
	}
	return c.sparse.Get(m)
}

// Set replaces m's value.
func (c *Column[T]) Set(m Number, value T) {
	page := int(m / pageSize)
	if page >= len(c.owned) || !c.owned[page] {
		if c.pages == nil {
			c.setSparse(m, value)
			return
		}
		c.own(page)
	}
	c.pages[page][m%pageSize] = value
}

func (c *Column[T]) own(page int) {
	if c.owned == nil {
		c.pages, c.owned = slices.Clone(c.pages), make([]bool, len(c.pages))
	}
	for page >= len(c.pages) {
		c.pages, c.owned = append(c.pages, nil), append(c.owned, false)
	}
	if shared := c.pages[page]; shared != nil {
		c.pages[page] = new(*shared)
	} else {
		c.pages[page] = new([pageSize]T)
	}
	c.owned[page] = true
}

func (c *Column[T]) setSparse(m Number, value T) {
	c.sparse.Set(m, value)
	c.highest = max(c.highest, m)
	if c.sparse.Len() < 256 || c.sparse.Len() < int(c.highest/16) {
		return
	}
	sparse := c.sparse
	*c = Column[T]{pages: make([]*[pageSize]T, c.highest/pageSize+1)}
	for m, value := range sparse.All() {
		c.Set(m, value)
	}
}

// IsZero reports whether nothing has ever been set.
func (c *Column[T]) IsZero() bool { return c.pages == nil && c.sparse.Len() == 0 }

// All yields the values that are not zero, in no stated order.
func (c *Column[T]) All() iter.Seq2[Number, T] {
	return func(yield func(Number, T) bool) {
		var zero T
		for m, value := range c.sparse.All() {
			if value != zero && !yield(m, value) {
				return
			}
		}
		for p, page := range c.pages {
			for i := 0; page != nil && i < pageSize; i++ {
				if page[i] != zero && !yield(Number(p*pageSize+i), page[i]) {
					return
				}
			}
		}
	}
}

// Members yields those whose value is not zero.
func (c *Column[T]) Members() iter.Seq[Number] {
	return func(yield func(Number) bool) {
		for m := range c.All() {
			if !yield(m) {
				return
			}
		}
	}
}

// Snapshot returns a Column that is independent of c from now on. It copies
// nothing; each of the two copies a page when it first changes it.
func (c *Column[T]) Snapshot() Column[T] {
	if c.owned != nil {
		c.owned = nil
	}
	return Column[T]{sparse: c.sparse.Snapshot(), highest: c.highest, pages: c.pages}
}

// ChangedSince lists those whose value differs in an earlier snapshot of c. It
// skips the pages that the two still share.
func (c *Column[T]) ChangedSince(earlier *Column[T]) (changed []Number) {
	for m, value := range c.sparse.All() {
		if value != earlier.Get(m) {
			changed = append(changed, m)
		}
	}
	for p, page := range c.pages {
		if page == nil || p < len(earlier.pages) && page == earlier.pages[p] {
			continue
		}
		for i, value := range page {
			if m := Number(p*pageSize + i); value != earlier.Get(m) {
				changed = append(changed, m)
			}
		}
	}
	return changed
}
