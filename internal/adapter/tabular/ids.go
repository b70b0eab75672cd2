package tabular

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"strconv"

	"leaderboard/internal/domain/event"
)

// Ids made here are in people's logs. A change to how they are made would have
// every file imported so far count a second time.

const hashBytes = 12

// namer makes ids for rows that have none.
type namer struct {
	seen    tally
	scratch []byte
}

// name returns the event's time, a hash of its fields and its count among
// identical rows. The time leads because a file in time order then has
// ascending ids, which the log indexes several times faster.
func (n *namer) name(v *values) string {
	// A stated default is the same event as an omitted one.
	if v[metric] == event.Planting {
		v[metric] = ""
	}
	if v[linked] == "true" {
		v[linked] = ""
	}
	b := n.scratch[:0]
	for f, value := range v {
		if value != "" {
			b = append(append(append(append(b, fieldNames[f]...), 0), value...), 0)
		}
	}
	sum := sha256.Sum256(b)

	b = b[:0]
	if at := v[occurredAt]; at != "" {
		for _, digit := range []byte(at[:len("2006-01-02T15:04:05")]) {
			if '0' <= digit && digit <= '9' {
				b = append(b, digit)
			}
		}
		b = append(b, '-')
	}
	b = append(hex.AppendEncode(b, sum[:hashBytes]), '-')
	n.scratch = strconv.AppendUint(b, n.seen.add(binary.BigEndian.Uint16(sum[8:]), binary.BigEndian.Uint64(sum[:])), 10)
	return string(n.scratch)
}

// retractionID names the retraction of target, within the limit on an id's
// length however long target is.
func retractionID(target string) string {
	sum := sha256.Sum256([]byte(target))
	return "retract-" + hex.EncodeToString(sum[:hashBytes])
}

const (
	tallyShards = 1 << 14
	countBits   = 8
	countMask   = 1<<countBits - 1
)

// tally counts hashes in 9 to 13 bytes each, far less than a map needs. A slot
// holds 56 bits of hash above a count; the shard adds 14 bits more. Should two
// different rows ever share those, the second is numbered from 2 and its id is
// still its own. Shards grow one at a time, so memory never doubles.
type tally struct {
	shards [tallyShards]tallyShard
}

type tallyShard struct {
	slots []uint64
	used  int
	// beyond holds what a full count field could not.
	beyond map[uint64]uint64
}

// add returns how many times it has now been given this hash.
func (t *tally) add(shard uint16, hash uint64) uint64 {
	s, key := &t.shards[shard%tallyShards], hash>>countBits
	if s.used >= len(s.slots)*7/8 {
		s.grow()
	}
	slot := s.find(key)
	switch {
	case *slot == 0:
		*slot = key << countBits
		s.used++
	case *slot&countMask == countMask:
		if s.beyond == nil {
			s.beyond = map[uint64]uint64{}
		}
		s.beyond[key]++
		return countMask + s.beyond[key]
	}
	*slot++
	return *slot & countMask
}

// find returns the slot that holds key, or the free one where it belongs.
func (s *tallyShard) find(key uint64) *uint64 {
	size := uint64(len(s.slots))
	at := key >> 24 * size >> 32
	for s.slots[at] != 0 && s.slots[at]>>countBits != key {
		if at++; at == size {
			at = 0
		}
	}
	return &s.slots[at]
}

func (s *tallyShard) grow() {
	old := s.slots
	// Appending rounds up to the allocator's size class, so none of it is wasted.
	s.slots = append([]uint64(nil), make([]uint64, len(old)+len(old)/8+8)...)
	s.slots = s.slots[:cap(s.slots)]
	for _, slot := range old {
		if slot != 0 {
			*s.find(slot >> countBits) = slot
		}
	}
}
