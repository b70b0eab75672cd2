package kafka

import (
	"context"
	"errors"

	kafkago "github.com/segmentio/kafka-go"
)

// continuity says whether a stored cursor still fits its partition.
// Reading a message twice is harmless, since its events are then duplicates, so
// a cursor is only kept if the partition can be shown to be the one that was read.
type continuity int

const (
	// intact: the record before the cursor is the one that was read.
	intact continuity = iota
	// atOrBeforeStart: the partition holds nothing from before the cursor.
	atOrBeforeStart
	// unverified: the partition may be the one that was read, but the cursor has no
	// checksum, or compaction has removed the record before it.
	unverified
	// replaced: the topic was made again, or lost its tail.
	replaced
)

// readAgain reports whether messages before the cursor may be unread.
func (c continuity) readAgain() bool { return c == unverified || c == replaced }

// continuityOf checks a cursor against its partition. Unless the cursor is intact, it
// also returns the partition's first offset.
func (c *Cluster) continuityOf(ctx context.Context, partition int, at cursor) (_ continuity, first int64, err error) {
	var before *record
	if at.Next > 0 {
		before, err = c.recordAt(ctx, partition, at.Next-1)
	}
	if err != nil && !errors.Is(err, kafkago.OffsetOutOfRange) {
		return 0, 0, err
	}
	if before != nil && before.checksum() == at.Checksum {
		return intact, 0, nil
	}
	firsts, err := c.offsets(ctx, kafkago.FirstOffsetOf, partition)
	first = firsts[partition]
	switch {
	case err != nil || at.Next <= first:
		return atOrBeforeStart, first, err
	case before == nil:
		// A leader that has just taken over may hide its last records for a
		// moment, and until then refuses to say where the partition ends.
		_, err = c.offsets(ctx, kafkago.LastOffsetOf, partition)
		return replaced, first, err
	case before.kind == hole, at.Checksum == 0 && before.kind != message:
		return unverified, first, nil
	}
	return replaced, first, nil
}

// recordAt returns nil if the partition's committed records end before offset.
func (c *Cluster) recordAt(ctx context.Context, partition int, offset int64) (*record, error) {
	records, err := c.fetch(ctx, partition, offset, 1)
	if len(records) == 0 {
		return nil, err
	}
	if records[0].offset > offset {
		return &record{offset: offset, kind: hole}, nil
	}
	return &records[0], nil
}
