package mirror

import (
	"encoding/binary"
	"sort"
)

// pageID names a page for good: a page that changes gets another. 0 is no page.
type pageID uint64

func (id pageID) String() string { return string(binary.BigEndian.AppendUint64(nil, uint64(id))) }

// item is a key of an order with its value. On an inner page it is a child's first key
// and its id.
type item struct {
	key, value string
	// count is the number of places that the key takes, or all the keys under a child.
	count int
}

// size is what the item adds to a page.
func (it *item) size() int { return slotBytes + len(it.key) + len(it.value) }

func childIn(value string) pageID { return pageID(binary.BigEndian.Uint64([]byte(value[:8]))) }

// page is a node of an order's B+ tree, laid out so that it is searched without being
// decoded:
//
//	header  whether it is inner (1 byte), and the number of items (2)
//	slots   for each item, where its key starts (4), the key's length (2), and the sum
//	        of the counts up to and including its own (4)
//	items   each key and its value
type page string

const headerBytes, slotBytes = 3, 10

// appendPage encodes a page into an empty buffer.
func appendPage(out []byte, inner bool, items []item) []byte {
	out = append(out, 0)
	if inner {
		out[0] = 1
	}
	out = binary.BigEndian.AppendUint16(out, uint16(len(items)))
	start, places := headerBytes+slotBytes*len(items), 0
	for _, it := range items {
		places += it.count
		out = binary.BigEndian.AppendUint32(out, uint32(start))
		out = binary.BigEndian.AppendUint16(out, uint16(len(it.key)))
		out = binary.BigEndian.AppendUint32(out, uint32(places))
		start += len(it.key) + len(it.value)
	}
	for _, it := range items {
		out = append(append(out, it.key...), it.value...)
	}
	return out
}

func (p page) isInner() bool { return p[0] == 1 }

func (p page) len() int { return int(binary.BigEndian.Uint16([]byte(p[1:headerBytes]))) }

func (p page) slot(i int) (keyStart, keyEnd, places int) {
	slot := []byte(p[headerBytes+slotBytes*i:][:slotBytes])
	keyStart = int(binary.BigEndian.Uint32(slot))
	return keyStart, keyStart + int(binary.BigEndian.Uint16(slot[4:])), int(binary.BigEndian.Uint32(slot[6:]))
}

func (p page) key(i int) string {
	start, end, _ := p.slot(i)
	return string(p[start:end])
}

func (p page) value(i int) string {
	_, start, _ := p.slot(i)
	if i+1 == p.len() {
		return string(p[start:])
	}
	end, _, _ := p.slot(i + 1)
	return string(p[start:end])
}

func (p page) child(i int) pageID { return childIn(p.value(i)) }

// placesBefore sums the counts of the first i items.
func (p page) placesBefore(i int) (places int) {
	if i > 0 {
		_, _, places = p.slot(i - 1)
	}
	return places
}

// itemsBelow counts the items whose key is less than one.
func (p page) itemsBelow(key string) int {
	return sort.Search(p.len(), func(i int) bool { return p.key(i) >= key })
}

func (p page) item(i int) item {
	return item{p.key(i), p.value(i), p.placesBefore(i+1) - p.placesBefore(i)}
}
