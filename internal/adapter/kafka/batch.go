package kafka

import (
	"context"
	"errors"
	"maps"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
)

// commitBytes is the payload at which a batch takes no more segments.
const commitBytes = 1 << 20

// errMoved says that the database's cursor is not where a reader began: another
// member has moved it on, or the database has been restored.
var errMoved = errors.New("the stored offsets have changed")

// batch is what one transaction stores.
type batch struct {
	ingest.Prepared
	segments []segment
}

// prepare decodes the next batch while the one before is being stored. It takes
// what is waiting and waits for no more, so batches grow with the load.
func (c *Consumer) prepare(ctx context.Context, fetched <-chan segment, out chan<- batch) {
	for {
		var first segment
		select {
		case first = <-fetched:
		case <-ctx.Done():
			return
		}
		segments, messages := []segment{first}, first.messages
		for size := first.bytes; size < commitBytes && len(fetched) > 0; {
			next := <-fetched
			segments, messages, size = append(segments, next), append(messages, next.messages...), size+next.bytes
		}
		select {
		case out <- batch{c.ingest.Prepare(ingest.KafkaSource, messages), segments}:
		case <-ctx.Done():
			return
		}
	}
}

// loadUnchanged returns the database's cursors, or errMoved if they differ from owned.
func (c *Consumer) loadUnchanged(ctx context.Context, cursors store.Cursors, owned partitionCursors) (partitionCursors, error) {
	stored, err := c.cluster.loadCursors(ctx, cursors)
	if err != nil {
		return nil, err
	}
	for partition, at := range owned {
		if stored[partition] != at {
			return nil, errMoved
		}
	}
	return stored, nil
}

// store commits a batch with its cursors, and then advances owned to them.
func (c *Consumer) store(ctx context.Context, b batch, owned partitionCursors) error {
	reached := partitionCursors{}
	for _, s := range b.segments {
		reached[s.partition] = s.to
	}
	_, err := b.Store(ctx, func(ctx context.Context, tx store.Tables) error {
		stored, err := c.loadUnchanged(ctx, tx.Cursors, owned)
		if err != nil {
			return err
		}
		maps.Copy(stored, reached)
		return c.cluster.saveCursors(ctx, tx.Cursors, stored)
	})
	if err != nil {
		return err
	}
	maps.Copy(owned, reached)
	for _, s := range b.segments {
		if s.lost > 0 {
			c.lost.Add(s.lost)
			c.cluster.log.ErrorContext(ctx, "Kafka dropped messages of the inbox before they were read",
				"partition", s.partition, "firstOffset", s.firstLost, "offsets", s.lost)
		}
	}
	return nil
}
