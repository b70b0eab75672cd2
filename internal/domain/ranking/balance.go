package ranking

import (
	"slices"
)

// insert adds k, which must not be present.
func (x *index) insert(k key) {
	if x.root.full() {
		x.root = node{size: x.root.size, branch: &branch{lows: []key{{}}, children: []node{x.root}}}
	}
	n := &x.root
	for n.branch != nil {
		n.size++
		i := x.childFor(n.branch, &k)
		if n.branch.children[i].full() {
			n.branch.makeRoom(i)
			i = x.childFor(n.branch, &k)
		}
		n = &n.branch.children[i]
	}
	at := x.below(n.leaf[:n.size], &k)
	copy(n.leaf[at+1:], n.leaf[at:n.size])
	n.leaf[at] = k
	n.size++
}

func (n *node) full() bool {
	if n.branch != nil {
		return len(n.branch.children) == branchSize
	}
	return n.size == leafSize
}

// makeRoom evens a full leaf out with a neighbour that has room, and otherwise
// splits it. Splitting alone would leave a third of the index empty.
func (b *branch) makeRoom(i int) {
	for _, neighbour := range [...]int{i - 1, i + 1} {
		if b.children[i].leaf != nil && neighbour >= 0 && neighbour < len(b.children) && b.children[neighbour].size <= loadFill {
			b.even(max(i, neighbour))
			return
		}
	}
	b.split(i)
}

// even shares the keys of leaves i-1 and i between them.
func (b *branch) even(i int) {
	left, right := &b.children[i-1], &b.children[i]
	both := append(append(make([]key, 0, 2*leafSize), left.leaf[:left.size]...), right.leaf[:right.size]...)
	left.size = copy(left.leaf[:], both[:len(both)/2])
	right.size = copy(right.leaf[:], both[left.size:])
	b.lows[i] = right.leaf[0]
}

func (b *branch) split(i int) {
	var right node
	var low key
	left := &b.children[i]
	if full := left.branch; full != nil {
		const half = branchSize / 2
		right, low = full.part(half, branchSize), full.lows[half]
		full.lows, full.children = full.lows[:half], slices.Delete(full.children, half, branchSize)
	} else {
		right.leaf = new([leafSize]key)
		right.size = copy(right.leaf[:], left.leaf[leafSize/2:])
		low = right.leaf[0]
	}
	left.size -= right.size
	b.lows, b.children = slices.Insert(b.lows, i+1, low), slices.Insert(b.children, i+1, right)
}

// remove takes out k, which must be present.
func (x *index) remove(k key) {
	x.removeFrom(&x.root, &k)
	for x.root.branch != nil && len(x.root.branch.children) == 1 {
		x.root = x.root.branch.children[0]
	}
}

func (x *index) removeFrom(n *node, k *key) {
	n.size--
	if n.branch == nil {
		at := 0
		for n.leaf[at].member != k.member || n.leaf[at].score != k.score {
			at++
		}
		copy(n.leaf[at:n.size], n.leaf[at+1:])
		return
	}
	i := x.childFor(n.branch, k)
	x.removeFrom(&n.branch.children[i], k)
	n.branch.tidy(i)
}

// tidy drops child i when it is empty, and joins a leaf to a neighbour when
// both fit in one with room to spare.
func (b *branch) tidy(i int) {
	if len(b.children) == 1 {
		return
	}
	if b.children[i].size > 0 {
		i = max(i, 1)
		left, right := &b.children[i-1], &b.children[i]
		if left.leaf == nil || left.size+right.size > loadFill {
			return
		}
		left.size += copy(left.leaf[left.size:], right.leaf[:right.size])
	}
	b.lows, b.children = slices.Delete(b.lows, i, i+1), slices.Delete(b.children, i, i+1)
}
