package member

import (
	"hash/maphash"
	"sync/atomic"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Batch is how many members FindAll and Prefetch are best given at a time.
const Batch = 256

var seed = maphash.MakeSeed()

// Names turns numbers back into ids.
type Names struct{ texts Texts }

// ID returns m's id, which is empty for nobody.
func (n *Names) ID(m Number) event.MemberID { return event.MemberID(n.texts.Get(m)) }

// Prefetch makes the ids of a Batch of members quick to read next.
func (n *Names) Prefetch(members []Number) { n.texts.prefetch(members) }

// Directory gives each member id a Number. The zero Directory is ready to use.
type Directory struct {
	Names
	slots slots
	count Number
}

// slots is an open-addressed hash table, of any size. A slot is filled once, so
// a snapshot shares the table and treats members who enrolled after it as gaps.
type slots []atomic.Uint64

func (s slots) home(hash uint32) int { return int(uint64(hash) * uint64(len(s)) >> 32) }

func (s slots) next(i int) int {
	if i+1 == len(s) {
		return 0
	}
	return i + 1
}

// slot is half of an id's hash, then the member's number. The hash spares most
// comparisons of ids, and all of them when the table grows.
type slot uint64

func (s slot) hash() uint32   { return uint32(s >> 32) }
func (s slot) member() Number { return Number(s) }

func (d *Directory) slot(i int) slot {
	if s := slot(d.slots[i].Load()); s.member() <= d.count {
		return s
	}
	return 0
}

// Len is the number of members, and so the highest Number.
func (d *Directory) Len() int { return int(d.count) }

// Find returns id's number, or 0.
func (d *Directory) Find(id event.MemberID) Number {
	if d.count == 0 {
		return 0
	}
	m, _ := d.probe(id, hashOf(id))
	return m
}

// FindAll is Find for a Batch of ids. It takes them through each step
// together, so that the processor waits for several cache misses at once.
func (d *Directory) FindAll(found []Number, ids []event.MemberID) {
	clear(found)
	if d.count == 0 {
		return
	}
	hashes := make([]uint32, 0, Batch)
	for _, id := range ids {
		hashes = append(hashes, hashOf(id))
	}
	for i, hash := range hashes {
		found[i] = d.slot(d.slots.home(hash)).member()
	}
	for i, hash := range hashes {
		for at := d.slots.home(hash); found[i] != 0 && d.slot(at).hash() != hash; found[i] = d.slot(at).member() {
			at = d.slots.next(at)
		}
	}
	d.Prefetch(found)
	for i, m := range found {
		if m != 0 && d.ID(m) != ids[i] {
			found[i] = d.Find(ids[i])
		}
	}
}

func hashOf(id event.MemberID) uint32 { return uint32(maphash.String(seed, string(id))) }

// Enrol returns id's number, giving it the next one if it has none.
func (d *Directory) Enrol(id event.MemberID) Number {
	d.reserve(d.Len() + 1)
	hash := hashOf(id)
	m, at := d.probe(id, hash)
	if m != 0 {
		return m
	}
	d.count++
	d.slots[at].Store(uint64(hash)<<32 | uint64(d.count))
	d.texts.Set(d.count, string(id))
	return d.count
}

// probe returns id's number and slot, or 0 and the empty slot where it belongs.
func (d *Directory) probe(id event.MemberID, hash uint32) (Number, int) {
	for i := d.slots.home(hash); ; i = d.slots.next(i) {
		if s := d.slot(i); s == 0 || s.hash() == hash && d.ID(s.member()) == id {
			return s.member(), i
		}
	}
}

// reserve keeps the table from three to four fifths full.
func (d *Directory) reserve(members int) {
	if members*5 <= len(d.slots)*4 {
		return
	}
	grown := make(slots, 64+members*5/3)
	for at := range d.slots {
		s := d.slot(at)
		if s == 0 {
			continue
		}
		i := grown.home(s.hash())
		for grown[i].Load() != 0 {
			i = grown.next(i)
		}
		grown[i].Store(uint64(s))
	}
	d.slots = grown
}

// Snapshot returns the present members, safe to read while more enrol in d.
func (d *Directory) Snapshot() Directory {
	return Directory{Names{d.texts.Snapshot()}, d.slots, d.count}
}

// Write encodes d.
func (d *Directory) Write(w *pack.Writer) {
	w.Count(d.Len())
	for m := range d.count {
		w.Text(string(d.ID(m + 1)))
		w.Pause()
	}
}

// Read fills an empty directory from what Write wrote.
func (d *Directory) Read(r *pack.Reader) {
	count := r.Count()
	d.reserve(count)
	var ids [Batch]event.MemberID
	var unknown [Batch]Number
	for ; count > 0; count -= Batch {
		batch := ids[:min(count, Batch)]
		for i := range batch {
			batch[i] = event.MemberID(r.Text())
		}
		d.FindAll(unknown[:len(batch)], batch) // fetches their slots
		for _, id := range batch {
			d.Enrol(id)
		}
	}
}
