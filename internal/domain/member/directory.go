package member

import (
	"hash/maphash"
	"slices"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Batch is how many members FindAll and Fetch are best given at a time.
const Batch = 256

var seed = maphash.MakeSeed()

// Names turns numbers back into ids.
type Names struct{ texts Texts }

// ID returns m's id, which is empty for nobody.
func (n *Names) ID(m Number) event.MemberID { return event.MemberID(n.texts.Get(m)) }

// Fetch makes the ids of a Batch of members quick to read next.
func (n *Names) Fetch(members []Number) { n.texts.fetch(members) }

// Directory gives each member id a Number. The zero Directory is ready to use.
type Directory struct {
	Names
	slots slots
	count Number
}

// slots is an open-addressed table, of any size. The half hash in a slot spares
// most comparisons of ids, and all of them when the table grows.
type slots []slot

func (s slots) home(hash uint32) int { return int(uint64(hash) * uint64(len(s)) >> 32) }

func (s slots) next(i int) int {
	if i+1 == len(s) {
		return 0
	}
	return i + 1
}

type slot struct {
	hash   uint32
	member Number
}

// Len is the number of members, and so the highest Number.
func (d *Directory) Len() int { return int(d.count) }

// Find returns id's number, or 0.
func (d *Directory) Find(id event.MemberID) Number {
	if d.count == 0 {
		return 0
	}
	at, _ := d.probe(id)
	return at.member
}

// FindAll is Find for a Batch of ids. It takes them through each step
// together, so that the processor waits for several cache misses at once.
func (d *Directory) FindAll(found []Number, ids []event.MemberID) {
	if clear(found); d.count == 0 {
		return
	}
	hashes := make([]uint32, 0, Batch)
	for _, id := range ids {
		hashes = append(hashes, hashOf(id))
	}
	for i, hash := range hashes {
		found[i] = d.slots[d.slots.home(hash)].member
	}
	for i, hash := range hashes {
		for at := d.slots.home(hash); found[i] != 0 && d.slots[at].hash != hash; found[i] = d.slots[at].member {
			at = d.slots.next(at)
		}
	}
	d.Fetch(found)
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
	at, hash := d.probe(id)
	if at.member == 0 {
		d.count++
		*at = slot{hash, d.count}
		d.texts.Set(d.count, string(id))
	}
	return at.member
}

// probe returns id's slot, or the empty one where it belongs.
func (d *Directory) probe(id event.MemberID) (*slot, uint32) {
	hash := hashOf(id)
	for i := d.slots.home(hash); ; i = d.slots.next(i) {
		if at := &d.slots[i]; at.member == 0 || at.hash == hash && d.ID(at.member) == id {
			return at, hash
		}
	}
}

// reserve keeps the table from three to four fifths full.
func (d *Directory) reserve(members int) {
	if members*5 <= len(d.slots)*4 {
		return
	}
	grown := make(slots, 64+members*5/3)
	for _, s := range d.slots {
		if s.member == 0 {
			continue
		}
		i := grown.home(s.hash)
		for grown[i].member != 0 {
			i = grown.next(i)
		}
		grown[i] = s
	}
	d.slots = grown
}

// FreezeNames returns the present members' names, safe to read while more enrol.
func (d *Directory) FreezeNames() *Names {
	return &Names{Texts{spans: d.texts.spans.share(), sheets: slices.Clone(d.texts.sheets)}}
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
