package memberindex

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

const (
	// bucketSize is about the most references in a bucket. It keeps a row under 2 kB.
	bucketSize = 400
	// maxDepth limits a segment to 2^maxDepth buckets.
	maxDepth = 11
)

// key is a hash of a member's id. It is stored, so it must not change. Its high
// bits choose a bucket, and its low ones tell the bucket's members apart.
type key uint32

func keyOf(id event.MemberID) key { return key(xxhash.Sum64String(string(id))) }

// bucket is k's bucket in a segment of 2^depth. Those are numbered from 2^depth, so
// that segments of different sizes share no number.
func (k key) bucket(depth int) int64 { return 1<<depth | int64(k)>>(32-depth) }

// buckets lists k's bucket for every size of segment.
func (k key) buckets() []int64 {
	numbers := make([]int64, maxDepth+1)
	for depth := range numbers {
		numbers[depth] = k.bucket(depth)
	}
	return numbers
}

// tag fits two bytes of a varint.
func (k key) tag() uint64 { return uint64(k) & (1<<14 - 1) }

// reference says that the chunk that begins at a position concerns a member.
type reference struct {
	key   key
	chunk event.Position
}

// encode lays a segment out. An empty bucket is stored too, so that any one
// member's buckets show what the index covers.
func encode(first event.Position, end store.Mark, references []reference) []store.IndexBucket {
	depth := min(maxDepth, bits.Len(uint(len(references)/bucketSize)))
	writers, last := make([]pack.Writer, 1<<depth), make([]reference, 1<<depth)
	for _, r := range references {
		if i := r.key.bucket(depth) - 1<<depth; r != last[i] {
			writers[i].Uint(r.key.tag())
			writers[i].Int(int64(r.chunk - last[i].chunk))
			last[i] = r
		}
	}
	buckets := make([]store.IndexBucket, len(writers))
	for i := range buckets {
		buckets[i] = store.IndexBucket{Number: int64(1<<depth + i), First: first, End: end, Data: string(writers[i].Bytes)}
	}
	return buckets
}

// chunksIn returns the chunks that k's buckets give for it. A few may be another
// member's.
func (k key) chunksIn(buckets []store.IndexBucket) (chunks []event.Position, err error) {
	for _, b := range buckets {
		r := pack.NewReader(b.Data)
		for chunk := event.Position(0); r.More(); {
			tag := r.Uint()
			chunk += event.Position(r.Int())
			if tag == k.tag() {
				chunks = append(chunks, chunk)
			}
		}
		if r.Err() != nil {
			return nil, r.Err()
		}
	}
	return chunks, nil
}
