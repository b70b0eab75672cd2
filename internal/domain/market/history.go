package market

import (
	"slices"
	"sort"
)

// blockSize is the most fills in a block.
const blockSize = 128

// block is a position's latest fills and, through previous, its history, which is in
// blocks so that a late trade need not go through all the later ones. A block never
// changes, so snapshots and batches share them. nil is a position with no fills.
type block struct {
	previous *block
	last     *link
	// end is the position after the last fill.
	end   Holding
	count int32
	// sells is false if all the fills are purchases.
	sells bool
}

// link is a fill, and those before it in its block.
type link struct {
	fill     *Fill
	previous *link
}

func (b *block) holding() Holding {
	if b == nil {
		return Holding{}
	}
	return b.end
}

// rework returns the history with some fills added and others removed, and calls changed,
// oldest first, for each fill whose profit differs between the two. It works out only the
// blocks that gain or lose a fill, and those that sell from a holding that has changed.
func (b *block) rework(added, removed []*Fill, changed func(f *Fill, was, is profit)) *block {
	r := reworking{head: b, changed: changed}
	if len(removed) > 0 {
		r.gone = make(map[string]bool, len(removed))
		for _, f := range removed {
			r.gone[f.ID] = true
		}
	}
	added, removed = inOrder(added), inOrder(removed)
	var later []*block
	for ; r.head != nil && r.head.endsAfterAny(added, removed); r.head = r.head.previous {
		later = append(later, r.head)
	}
	for _, old := range slices.Backward(later) {
		gains, losses := old.countUpToEnd(added), old.countUpToEnd(removed)
		was, is := old.previous.holding(), r.head.holding()
		if gains+losses > 0 || old.sells && (is.Quantity != was.Quantity || is.Cost != was.Cost) {
			r.replay(old, added[:gains])
			added, removed = added[gains:], removed[losses:]
			continue
		}
		// Its profits stay, so its fills are shared and only its totals shift.
		end := Holding{is.Quantity + old.end.Quantity - was.Quantity, is.Cost + old.end.Cost - was.Cost, is.Realized + old.end.Realized - was.Realized}
		r.head, r.room = &block{r.head, old.last, end, old.count, old.sells}, 0
	}
	if len(added) > 0 && r.head != nil {
		r.head, r.room = new(*r.head), blockSize-int(r.head.count)
	}
	for _, f := range added {
		r.take(f, profit{}, blockSize)
	}
	return r.head
}

func inOrder(fills []*Fill) []*Fill {
	if slices.IsSortedFunc(fills, compareFills) {
		return fills
	}
	return slices.SortedFunc(slices.Values(fills), compareFills)
}

// endsAfterAny reports whether a fill of either sorted list belongs in b or before it.
func (b *block) endsAfterAny(added, removed []*Fill) bool {
	return len(added) > 0 && compareFills(added[0], b.last.fill) <= 0 || len(removed) > 0 && compareFills(removed[0], b.last.fill) <= 0
}

// countUpToEnd returns how many of some sorted fills belong in b or before it.
func (b *block) countUpToEnd(fills []*Fill) int {
	return sort.Search(len(fills), func(i int) bool { return compareFills(fills[i], b.last.fill) > 0 })
}

// reworking is a history that rework is building.
type reworking struct {
	head *block
	// room is how many more fills head takes. It is 0 if head is shared.
	room int
	// gone holds the ids of the fills that are removed.
	gone    map[string]bool
	changed func(f *Fill, was, is profit)
}

// replay takes an old block's fills and those added among them. If they are too many
// for one block, it divides them evenly.
func (r *reworking) replay(old *block, added []*Fill) {
	fills := make([]*Fill, 0, blockSize)
	for l := old.last; l != nil; l = l.previous {
		fills = append(fills, l.fill)
	}
	count := len(fills) + len(added)
	blocks := (count + blockSize - 1) / blockSize
	size, before := (count+blocks-1)/blocks, old.previous.holding()
	r.room = 0
	for _, f := range slices.Backward(fills) {
		for ; len(added) > 0 && compareFills(added[0], f) <= 0; added = added[1:] {
			r.take(added[0], profit{}, size)
		}
		after := before.after(f)
		r.take(f, before.profitUntil(after), size)
		before = after
	}
}

// take appends a fill unless it is gone. was is the profit that it had, and size that of
// the block that it may start.
func (r *reworking) take(f *Fill, was profit, size int) {
	var is profit
	if !r.gone[f.ID] {
		before := r.head.holding()
		if r.room == 0 {
			r.head, r.room = &block{previous: r.head}, size
		}
		b := r.head
		b.last, b.end, b.sells = &link{f, b.last}, before.after(f), b.sells || f.Sells || f.settles
		b.count++
		r.room--
		is = before.profitUntil(b.end)
	}
	if is != was {
		r.changed(f, was, is)
	}
}
