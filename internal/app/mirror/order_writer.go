package mirror

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
)

// A page is written at about pageBytes. It splits past maxPageBytes, and joins the
// next when it has shrunk below minPageBytes.
const minPageBytes, pageBytes, maxPageBytes = 600, 1900, 3000

// pageStore is where an orderWriter's pages are.
type pageStore interface {
	// load is never asked for a page that the same call of apply has added.
	load(ctx context.Context, ids []pageID) ([]page, error)
	add(ctx context.Context, id pageID, p page) error
}

// orderWriter changes a tree by copying the pages that changes touch, so the old root
// can be read until the replaced pages are deleted.
type orderWriter struct {
	store    pageStore
	root     pageID
	replaced []pageID
	// loaded holds the pages that have been loaded and are yet to be replaced.
	loaded map[pageID]page
	buffer []byte
}

// pageChanges is a page, and the sorted changes that fall under it.
type pageChanges struct {
	id      pageID
	changes []item
}

// apply takes changes in any order. One with a count of 0 removes its key, unless
// another gives that key a count.
func (w *orderWriter) apply(ctx context.Context, changes []item) (err error) {
	if len(changes) == 0 {
		return nil
	}
	slices.SortFunc(changes, func(a, b item) int { return cmp.Or(strings.Compare(a.key, b.key), b.count-a.count) })
	changes = slices.CompactFunc(changes, func(a, b item) bool { return a.key == b.key })
	var items []item
	var inner bool
	if w.root == 0 {
		items = slices.DeleteFunc(changes, func(change item) bool { return change.count == 0 })
	} else {
		items, inner, err = w.appendChanged(ctx, nil, pageChanges{w.root, changes})
	}
	// Levels are added until there is one child, which is the root, or nothing at all.
	for ; err == nil && (len(items) > 1 || len(items) == 1 && !inner); inner = true {
		items, err = w.write(ctx, nil, inner, items)
	}
	w.root = 0
	if len(items) > 0 && err == nil {
		w.root = childIn(items[0].value)
	}
	return err
}

// load fetches, in one call of the store, those of some pages that are not loaded yet.
func (w *orderWriter) load(ctx context.Context, wanted ...pageChanges) error {
	var ids []pageID
	for _, p := range wanted {
		if w.loaded[p.id] == "" {
			ids = append(ids, p.id)
		}
	}
	if ids == nil {
		return nil
	}
	if w.loaded == nil {
		w.loaded = map[pageID]page{}
	}
	pages, err := w.store.load(ctx, ids)
	for i := range pages {
		w.loaded[ids[i]] = pages[i]
	}
	return err
}

// loadTwoLevels loads the children and grandchildren of an inner page that changes touch.
// Loading only children would cost a round trip for each page above a leaf.
func (w *orderWriter) loadTwoLevels(ctx context.Context, children []pageChanges) error {
	if err := w.load(ctx, children...); err != nil {
		return err
	}
	var grandchildren []pageChanges
	for _, child := range children {
		if p := w.loaded[child.id]; p.isInner() {
			grandchildren = append(grandchildren, touchedChildren(p, child.changes)...)
		}
	}
	return w.load(ctx, grandchildren...)
}

// appendChanged appends the items that a page has after its changes, which may be too
// many for one page. The page is then replaced.
func (w *orderWriter) appendChanged(ctx context.Context, items []item, target pageChanges) (_ []item, inner bool, err error) {
	if err := w.load(ctx, target); err != nil {
		return nil, false, err
	}
	p := w.loaded[target.id]
	delete(w.loaded, target.id)
	w.replaced = append(w.replaced, target.id)
	if !p.isInner() {
		return appendMerged(items, p, target.changes), false, nil
	}
	items, err = w.appendChildren(ctx, items, p, touchedChildren(p, target.changes))
	return items, true, err
}

// appendChildren appends an inner page's children, having rewritten those that are touched.
func (w *orderWriter) appendChildren(ctx context.Context, children []item, p page, touched []pageChanges) (_ []item, err error) {
	var unwritten []item
	var inner bool
	err = w.loadTwoLevels(ctx, touched)
	for i := 0; i < p.len() && err == nil; i++ {
		switch {
		case len(touched) > 0 && touched[0].id == p.child(i):
			unwritten, inner, err = w.appendChanged(ctx, unwritten, touched[0])
			touched = touched[1:]
		case len(unwritten) > 0: // too few for a page, so they join the next
			unwritten, inner, err = w.appendChanged(ctx, unwritten, pageChanges{id: p.child(i)})
		default:
			children = append(children, p.item(i))
		}
		if err == nil && (i+1 == p.len() || sizeOf(unwritten) >= minPageBytes) {
			children, err = w.write(ctx, children, inner, unwritten)
			unwritten = unwritten[:0]
		}
	}
	return children, err
}

// write puts items in new pages, and appends those to children.
func (w *orderWriter) write(ctx context.Context, children []item, inner bool, items []item) ([]item, error) {
	for left := sizeOf(items); len(items) > 0; {
		limit := pageBytes
		if left <= maxPageBytes {
			limit = left
		}
		id, n := pageID(rand.Uint64()|1<<63), 0
		child := item{key: strings.Clone(items[0].key), value: id.String()}
		for size := 0; n < len(items) && size < limit; n++ {
			size, left, child.count = size+items[n].size(), left-items[n].size(), child.count+items[n].count
		}
		w.buffer = appendPage(w.buffer[:0], inner, items[:n])
		if err := w.store.add(ctx, id, page(w.buffer)); err != nil {
			return nil, err
		}
		children, items = append(children, child), items[n:]
	}
	return children, nil
}

func sizeOf(items []item) (size int) {
	for i := range items {
		size += items[i].size()
	}
	return size
}

// touchedChildren gives each child of an inner page the changes that fall before the
// next child's first key, and leaves out those that get none.
func touchedChildren(p page, changes []item) (touched []pageChanges) {
	for i := 0; len(changes) > 0; i++ {
		n := len(changes)
		if i+1 < p.len() {
			next := p.key(i + 1)
			n = sort.Search(n, func(j int) bool { return changes[j].key >= next })
		}
		if n > 0 {
			touched, changes = append(touched, pageChanges{p.child(i), changes[:n]}), changes[n:]
		}
	}
	return touched
}

// appendMerged appends a leaf's items as they are after some changes.
func appendMerged(items []item, leaf page, changes []item) []item {
	i := 0
	for _, change := range changes {
		for ; i < leaf.len() && leaf.key(i) <= change.key; i++ {
			if leaf.key(i) != change.key {
				items = append(items, leaf.item(i))
			}
		}
		if change.count > 0 {
			items = append(items, change)
		}
	}
	for ; i < leaf.len(); i++ {
		items = append(items, leaf.item(i))
	}
	return items
}
