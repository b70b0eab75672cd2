package member

import (
	"encoding/binary"
	"iter"
	"runtime"
	"slices"
	"strings"

	"leaderboard/internal/domain/pack"
)

// Texts holds one short string for each member. The texts of pageSize neighbours
// share a block, so no change copies more than that many. The zero Texts is ready
// to use.
type Texts struct {
	// starts holds where in its block each text begins, counting from 1.
	starts Column[uint32]
	blocks []block
	// shared says that a snapshot holds the same list of blocks, and isSnapshot that
	// the room at their ends belongs to the original.
	shared, isSnapshot bool
}

// block is a run of texts, each after its length. It is only appended to or replaced.
type block struct {
	texts string
	open  *strings.Builder
	// count is the number of members with a text, and stale the bytes of replaced ones.
	count, stale int32
}

// Get returns m's text without copying it.
func (t *Texts) Get(m Number) string {
	start := t.starts.Get(m)
	if start == 0 {
		return ""
	}
	texts := t.blocks[m/pageSize].texts
	if length := uint32(texts[start-1]); length < 0x80 {
		return texts[start : start+length]
	}
	return pack.NewReader(texts[start-1:]).Text()
}

// Prefetch brings some members' texts into the processor's cache. It waits for many
// misses at once, where using the texts would meet them one by one.
func (t *Texts) Prefetch(members []Number) {
	const cacheLine = 64
	var sum byte
	for _, m := range members {
		if start := int(t.starts.Get(m)); start != 0 {
			b := &t.blocks[m/pageSize]
			sum += b.texts[start-1] + b.texts[min(start+min(cacheLine, len(b.texts)/pageSize), len(b.texts))-1]
		}
	}
	runtime.KeepAlive(sum) // or the reads would be compiled away
}

// Set replaces m's text with a copy of text.
func (t *Texts) Set(m Number, text string) {
	old := t.Get(m)
	if text == old {
		return
	}
	b := t.own(m / pageSize)
	if old != "" {
		b.count, b.stale = b.count-1, b.stale+int32(1+len(old))
		t.starts.Set(m, 0)
	}
	if text == "" {
		return
	}
	if size := binary.MaxVarintLen32 + len(text); b.open == nil || b.open.Cap()-b.open.Len() < size {
		t.makeRoom(m/pageSize, size)
	}
	b.count++
	t.starts.Set(m, b.add(text))
}

func (t *Texts) own(page Number) *block {
	if t.shared {
		t.blocks, t.shared = slices.Clone(t.blocks), false
	}
	for i := 0; t.isSnapshot && i < len(t.blocks); i++ {
		t.blocks[i].open = nil
	}
	t.isSnapshot = false
	for int(page) >= len(t.blocks) {
		t.blocks = append(t.blocks, block{})
	}
	return &t.blocks[page]
}

func (b *block) add(text string) (start uint32) {
	var length [binary.MaxVarintLen32]byte
	start = uint32(b.open.Len()) + 1
	b.open.Write(binary.AppendUvarint(length[:0], uint64(len(text))))
	b.open.WriteString(text)
	b.texts = b.open.String()
	return start
}

// makeRoom moves a block's live texts to a new one, with room for size more bytes.
func (t *Texts) makeRoom(page Number, size int) {
	b := &t.blocks[page]
	live := len(b.texts) - int(b.stale)
	capacity := live + live/4
	switch {
	case b.stale > 0:
	case b.count > 0: // it need not outgrow a text for every member
		capacity = min(capacity, live*pageSize/int(b.count))
	case page > 0: // it will probably be like its neighbour
		capacity = len(t.blocks[page-1].texts) - int(t.blocks[page-1].stale)
	}
	moved := block{open: new(strings.Builder), count: b.count}
	moved.open.Grow(capacity + size)
	if b.stale == 0 {
		moved.open.WriteString(b.texts)
	}
	for i := Number(0); b.stale > 0 && i < pageSize; i++ {
		if text := t.Get(page*pageSize + i); text != "" {
			t.starts.Set(page*pageSize+i, moved.add(text))
		}
	}
	*b = moved
}

// Members yields those whose text is not empty.
func (t *Texts) Members() iter.Seq[Number] { return t.starts.Members() }

// All yields the texts that are not empty.
func (t *Texts) All() iter.Seq2[Number, string] {
	return func(yield func(Number, string) bool) {
		for m := range t.starts.All() {
			if !yield(m, t.Get(m)) {
				return
			}
		}
	}
}

// Snapshot returns a Texts that is independent of t from now on.
func (t *Texts) Snapshot() Texts {
	if !t.shared {
		t.shared = true
	}
	return Texts{t.starts.Snapshot(), t.blocks, true, true}
}
