package mirror

import "sort"

// order is a B+ tree of keys, each of which takes one place or more. Its pages count
// the places under them, so a key's place is found in one descent.
type order struct {
	Pages RowSet
	Root  pageID
}

// pageSource returns false for a page that is yet to be fetched. What is worked out
// from it is then to be thrown away.
type pageSource interface {
	page(o *order, id pageID) (page, bool)
}

// count returns the number of places that are taken by the keys less than one.
func (o *order) count(pages pageSource, key string) (count int) {
	for id := o.Root; id != 0; {
		p, fetched := pages.page(o, id)
		if !fetched {
			break
		}
		below := p.itemsBelow(key)
		if !p.isInner() || below == 0 {
			return count + p.placesBefore(below)
		}
		count, id = count+p.placesBefore(below-1), p.child(below-1)
	}
	return count
}

// each visits the keys and values under a page, from one place up to another.
func (o *order) each(pages pageSource, id pageID, from, to int, visit func(key, value string)) {
	if id == 0 || from >= to {
		return
	}
	p, fetched := pages.page(o, id)
	if !fetched {
		return
	}
	first := sort.Search(p.len(), func(i int) bool { return p.placesBefore(i+1) > from })
	for i := first; i < p.len() && p.placesBefore(i) < to; i++ {
		if p.isInner() {
			o.each(pages, p.child(i), from-p.placesBefore(i), to-p.placesBefore(i), visit)
		} else {
			visit(p.key(i), p.value(i))
		}
	}
}
