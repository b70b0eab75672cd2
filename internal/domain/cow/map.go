// Package cow holds a copy-on-write map, for state that is read from snapshots
// while it goes on changing.
package cow

import (
	"iter"
	"maps"
)

// Map is a map whose Snapshot costs nothing; the next change pays for the copy.
// Values are not copied, so replace one instead of changing what it points to.
// The zero Map is ready to use.
type Map[K comparable, V any] struct {
	entries map[K]V
	shared  bool
}

// Get returns a key's value, or the zero value.
func (m *Map[K, V]) Get(key K) V { return m.entries[key] }

// Len is the number of keys.
func (m *Map[K, V]) Len() int { return len(m.entries) }

// All yields the entries in no stated order.
func (m *Map[K, V]) All() iter.Seq2[K, V] { return maps.All(m.entries) }

// Set replaces a key's value.
func (m *Map[K, V]) Set(key K, value V) { m.own()[key] = value }

// Delete removes a key.
func (m *Map[K, V]) Delete(key K) {
	if _, present := m.entries[key]; present {
		delete(m.own(), key)
	}
}

func (m *Map[K, V]) own() map[K]V {
	if m.shared {
		m.entries, m.shared = maps.Clone(m.entries), false
	}
	if m.entries == nil {
		m.entries = map[K]V{}
	}
	return m.entries
}

// Snapshot returns a Map that is independent of m from now on.
func (m *Map[K, V]) Snapshot() Map[K, V] {
	if !m.shared {
		m.shared = true
	}
	return *m
}
