package mirror

import (
	"context"
	"math/rand/v2"
	"slices"
)

// A write to Redis ends at roundRows or roundBytes, which keeps it to a few milliseconds.
// So does a read of roundPages.
const roundRows, roundBytes, roundPages = 2000, 512 << 10, roundBytes / pageBytes

// sender writes one publication.
type sender struct {
	copy    Store
	install Install
}

// send first writes what no reader sees: new generations and new pages. Readers then
// have to wait only from the first change in place until the manifest follows.
func (s sender) send(ctx context.Context, pub *publication) error {
	var inPlace []func(context.Context) error
	for _, u := range pub.updates {
		finish, err := s.begin(ctx, u)
		if err != nil {
			return err
		}
		inPlace = append(inPlace, finish)
	}
	for _, finish := range inPlace {
		if err := finish(ctx); err != nil {
			return err
		}
	}
	encoded, err := pub.next.encode()
	if err != nil {
		return err
	}
	return s.copy.Announce(ctx, s.install, pub.old.serial, 1+rand.Int64N(1<<62), encoded)
}

// begin sends the part of an update that readers do not notice, and returns the rest.
func (s sender) begin(ctx context.Context, u update) (finish func(context.Context) error, err error) {
	rows, inPlace := &rowWriter{sender: s, rowSet: u.rowSet}, u.rowSet != nil && u.rowSet.Version > 0
	var pages *rowWriter
	var replaced []pageID
	switch {
	case u.order != nil:
		pages = &rowWriter{sender: s, rowSet: &u.order.Pages}
		replaced, err = reorder(ctx, u, rows, pages, inPlace)
	case !inPlace:
		err = rows.writeAll(ctx, u)
	}
	return func(ctx context.Context) (err error) {
		if inPlace {
			err = rows.writeAll(ctx, u)
		}
		if err != nil || replaced == nil {
			return err
		}
		return pages.deletePages(ctx, replaced)
	}, err
}

// reorder writes the new pages of an update's order, and returns those that they replace.
// It takes maxInPlace rows at a time, and at least one turn, which makes a new order's row set.
func reorder(ctx context.Context, u update, rows, pages *rowWriter, inPlace bool) (replaced []pageID, err error) {
	tree := orderWriter{store: pages, root: u.order.Root}
	for from := 0; from == 0 || from < u.count; from += maxInPlace {
		changes, err := rows.keyChanges(ctx, u, from, min(u.count, from+maxInPlace), inPlace)
		if err == nil {
			err = tree.apply(ctx, changes)
		}
		if err == nil {
			err = pages.flush(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	u.order.Root = tree.root
	if u.rowSet != nil {
		err = rows.flush(ctx)
	}
	return tree.replaced, err
}

// rowWriter sends rows in rounds, each of which takes the row set to its next version.
type rowWriter struct {
	sender
	rowSet *RowSet
	round  []Row
	bytes  int
}

func (w *rowWriter) write(ctx context.Context, row Row) error {
	w.round, w.bytes = append(w.round, row), w.bytes+len(row.Value)
	if len(w.round) < roundRows && w.bytes < roundBytes {
		return nil
	}
	return w.flush(ctx)
}

// flush also makes a new row set that has no rows.
func (w *rowWriter) flush(ctx context.Context) error {
	if len(w.round) == 0 && w.rowSet.Version > 0 {
		return nil
	}
	err := w.copy.Write(ctx, *w.rowSet, w.round)
	w.round, w.bytes = nil, 0
	w.rowSet.Version++
	return err
}

func (w *rowWriter) writeAll(ctx context.Context, u update) error {
	for i := range u.count {
		if err := w.write(ctx, u.stored(u.row(i))); err != nil {
			return err
		}
	}
	return w.flush(ctx)
}

// keyChanges returns what some of an update's rows change in its order. It writes the
// rows of a new row set, and reads those of an old one for the keys that they had.
func (w *rowWriter) keyChanges(ctx context.Context, u update, from, to int, inPlace bool) (changes []item, err error) {
	changes = make([]item, 0, to-from)
	var old []Lookup
	for i := from; i < to && err == nil; i++ {
		row := u.row(i)
		if row.inOrder.key != "" {
			changes = append(changes, row.inOrder)
		}
		if inPlace {
			old = append(old, Lookup{RowSet: w.rowSet, ID: row.id})
		} else if u.rowSet != nil {
			err = w.write(ctx, u.stored(row))
		}
	}
	if err == nil {
		err = w.read(ctx, old, roundRows)
	}
	for _, lookup := range old {
		if key, _ := splitOrderedRow(lookup.Value); key != "" {
			changes = append(changes, item{key: key})
		}
	}
	return changes, err
}

func (w *rowWriter) read(ctx context.Context, lookups []Lookup, perRound int) error {
	for round := range slices.Chunk(lookups, perRound) {
		if _, err := w.copy.Read(ctx, w.install, round); err != nil {
			return err
		}
	}
	return nil
}

func (w *rowWriter) deletePages(ctx context.Context, ids []pageID) error {
	for _, id := range ids {
		if err := w.write(ctx, Row{ID: id.String()}); err != nil {
			return err
		}
	}
	return w.flush(ctx)
}

// add implements pageStore.
func (w *rowWriter) add(ctx context.Context, id pageID, p page) error {
	return w.write(ctx, Row{ID: id.String(), Value: string(p)})
}

// load implements pageStore.
func (w *rowWriter) load(ctx context.Context, ids []pageID) ([]page, error) {
	lookups, pages := make([]Lookup, len(ids)), make([]page, len(ids))
	for i, id := range ids {
		lookups[i] = Lookup{RowSet: w.rowSet, ID: id.String(), Immutable: true}
	}
	err := w.read(ctx, lookups, roundPages)
	for i := range lookups {
		pages[i] = page(lookups[i].Value)
	}
	return pages, err
}
