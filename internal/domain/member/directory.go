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
func (n *Names) Prefetch(members []Number) { n.texts.Prefetch(members) }

// Directory gives each member id a Number. The zero Directory is ready to use.
type Directory struct {
	Names
	slots slots
	count Number
	// growing is nil unless slots is about to be replaced.
	growing *growth
}

// growth is a larger table, which is filled a little with each new member so that no
// write waits for all of it. It has the members of the first few slots of the present one.
type growth struct {
	slots  slots
	copied int
}

// growthStep is how many slots are copied for each new member.
const growthStep = 128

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
	if d.slots == nil {
		d.slots = slotsFor(0)
	}
	hash := hashOf(id)
	m, at := d.probe(id, hash)
	if m != 0 {
		return m
	}
	d.count++
	d.slots[at].Store(uint64(hash)<<32 | uint64(d.count))
	d.texts.Set(d.count, string(id))
	d.grow(at)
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

// slotsFor returns a table that some members fill three fifths of.
func slotsFor(members int) slots { return make(slots, 64+members*5/3) }

func (s slots) add(filled slot) {
	i := s.home(filled.hash())
	for s[i].Load() != 0 {
		i = s.next(i)
	}
	s[i].Store(uint64(filled))
}

// grow takes a step towards a larger table once this one is four fifths full. newest is
// the slot that has just been filled.
func (d *Directory) grow(newest int) {
	if d.Len()*5 <= len(d.slots)*4 {
		return
	}
	if d.growing == nil {
		d.growing = &growth{slots: slotsFor(d.Len())}
	}
	g := d.growing
	if newest < g.copied {
		g.slots.add(d.slot(newest))
	}
	for end := min(len(d.slots), g.copied+growthStep); g.copied < end; g.copied++ {
		if s := d.slot(g.copied); s != 0 {
			g.slots.add(s)
		}
	}
	if g.copied == len(d.slots) {
		d.slots, d.growing = g.slots, nil
	}
}

// Snapshot returns the present members, safe to read while more enrol in d.
func (d *Directory) Snapshot() Directory {
	return Directory{Names: Names{d.texts.Snapshot()}, slots: d.slots, count: d.count}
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
	if count > 0 {
		d.slots = slotsFor(count)
	}
	for ; count > 0; count -= Batch {
		batch := make([]slot, 0, Batch)
		for range min(count, Batch) {
			id := r.Text()
			d.count++
			d.texts.Set(d.count, id)
			batch = append(batch, slot(hashOf(event.MemberID(id)))<<32|slot(d.count))
		}
		for _, s := range batch {
			d.slots[d.slots.home(s.hash())].Load() // so that the cache misses overlap
		}
		for _, s := range batch {
			d.slots.add(s)
		}
	}
}
