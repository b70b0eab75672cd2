package member

import "leaderboard/internal/domain/event"

// FindEnrolled is FindAll for ids that d is known to have, as it has all those of the log that
// it was made from. It reads an id only if two members share its hash, which saves most of
// the time. For an id that d lacks, it gives 0 unless a member has the same 32-bit hash.
func (d *Directory) FindEnrolled(found []Number, ids []event.MemberID) {
	if d.count == 0 {
		clear(found)
		return
	}
	hashes := make([]uint32, 0, Batch)
	for _, id := range ids {
		hashes = append(hashes, hashOf(id))
	}
	for _, hash := range hashes {
		d.slots[d.slots.home(hash)].Load() // so that the cache misses overlap
	}
	for i, hash := range hashes {
		found[i] = 0
		for at := d.slots.home(hash); d.slot(at) != 0; at = d.slots.next(at) {
			if d.slot(at).hash() != hash {
				continue
			}
			if found[i] != 0 {
				found[i] = d.Find(ids[i])
				break
			}
			found[i] = d.slot(at).member()
		}
	}
}
