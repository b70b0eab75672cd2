// Package member numbers members densely and keeps what is known about each in
// flat storage that holds no pointers, so the collector has nothing to scan.
package member

import (
	"iter"
	"maps"
	"slices"
)

// Number stands for a member in memory. Numbers run from 1 in the order of
// first mention in the log, so every instance agrees on them; 0 is nobody.
type Number uint32

const pageSize = 1024

// Column holds one value for each member, zero until set. It is a map while few
// members have a value and becomes an array when many do, so a quiet period
// costs what its own members cost. The zero Column is ready to use.
type Column[T comparable] struct {
	sparse  map[Number]T
	highest Number
	pages   []*[pageSize]T
}

// Get returns m's value.
func (c *Column[T]) Get(m Number) (value T) {
	if page := int(m / pageSize); page < len(c.pages) && c.pages[page] != nil {
		return c.pages[page][m%pageSize]
	}
	return c.sparse[m]
}

// Set replaces m's value.
func (c *Column[T]) Set(m Number, value T) {
	if c.pages == nil {
		c.setSparse(m, value)
		return
	}
	page := int(m / pageSize)
	for page >= len(c.pages) {
		c.pages = append(c.pages, nil)
	}
	if c.pages[page] == nil {
		c.pages[page] = new([pageSize]T)
	}
	c.pages[page][m%pageSize] = value
}

func (c *Column[T]) setSparse(m Number, value T) {
	if c.sparse == nil {
		c.sparse = map[Number]T{}
	}
	c.sparse[m], c.highest = value, max(c.highest, m)
	if len(c.sparse) < 256 || len(c.sparse) < int(c.highest/16) {
		return
	}
	sparse := c.sparse
	c.sparse, c.pages = nil, make([]*[pageSize]T, c.highest/pageSize+1)
	for m, value := range sparse {
		c.Set(m, value)
	}
}

// All yields the values that are not zero, in no stated order.
func (c *Column[T]) All() iter.Seq2[Number, T] {
	return func(yield func(Number, T) bool) {
		var zero T
		for m, value := range c.sparse {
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

// Clone returns a copy that later changes to c do not reach.
func (c *Column[T]) Clone() Column[T] {
	clone := c.share()
	for p, page := range clone.pages {
		if page != nil {
			clone.pages[p] = new(*page)
		}
	}
	return clone
}

// share is Clone for a column whose values are set once and never again.
func (c *Column[T]) share() Column[T] {
	return Column[T]{sparse: maps.Clone(c.sparse), highest: c.highest, pages: slices.Clone(c.pages)}
}
