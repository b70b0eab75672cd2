package tabular

import "runtime"

const (
	counterShards = 1 << 14
	countBits     = 8
	countMask     = 1<<countBits - 1
)

// hashCounter counts hashes in 9 to 13 bytes each, far less than a map needs. A slot
// holds 56 bits of hash above a count; the shard adds 14 bits more. Should two
// different rows ever share those, the second is numbered from 2 and its id is
// still its own. Shards grow one at a time, so memory never doubles.
type hashCounter struct {
	shards [counterShards]slotTable
}

// slotTable is an open-addressing hash table. A slot holds the upper bits of a hash above
// a small value, and is 0 while it is free.
type slotTable struct {
	slots []uint64
	used  int
	// overflow holds the part of a count that does not fit in its slot.
	overflow map[uint64]uint64
}

// add returns how many times it has now been given this hash.
func (c *hashCounter) add(shard uint16, hash uint64) uint64 {
	s, key := &c.shards[shard%counterShards], hash>>countBits
	slot := s.slot(hash, countMask)
	switch {
	case *slot == 0:
		*slot = key << countBits
	case *slot&countMask == countMask:
		if s.overflow == nil {
			s.overflow = map[uint64]uint64{}
		}
		s.overflow[key]++
		return countMask + s.overflow[key]
	}
	*slot++
	return *slot & countMask
}

// slot returns the slot of a hash, of which the bits in mask hold a value instead. If
// the slot is 0, the caller must fill it.
func (s *slotTable) slot(hash, mask uint64) *uint64 {
	if s.used >= len(s.slots)*7/8 {
		s.grow()
	}
	slot := s.find(hash, mask)
	if *slot == 0 {
		s.used++
	}
	return slot
}

// home is where the search for a hash starts.
func (s *slotTable) home(hash uint64) uint64 { return hash >> 32 * uint64(len(s.slots)) >> 32 }

// prefetch brings a hash's slot into the processor's cache.
func (s *slotTable) prefetch(hash uint64) {
	if len(s.slots) > 0 {
		runtime.KeepAlive(s.slots[s.home(hash)])
	}
}

func (s *slotTable) find(hash, mask uint64) *uint64 {
	at, size := s.home(hash), uint64(len(s.slots))
	for s.slots[at] != 0 && (s.slots[at]^hash)&^mask != 0 {
		at++
		if at == size {
			at = 0
		}
	}
	return &s.slots[at]
}

func (s *slotTable) grow() {
	old := s.slots
	// Appending rounds up to the allocator's size class, so none of it is wasted.
	s.slots = append([]uint64(nil), make([]uint64, len(old)+len(old)/8+8)...)
	s.slots = s.slots[:cap(s.slots)]
	for _, slot := range old {
		if slot != 0 {
			*s.find(slot, 0) = slot
		}
	}
}
