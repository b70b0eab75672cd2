package kafka

import (
	"context"
	"errors"
	"maps"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
)

// commitBytes is the payload at which a batch takes no more stretches.
const commitBytes = 1 << 20

// errMoved says that the database's place is not where a reader began: another
// member has moved it on, or the database has been restored.
var errMoved = errors.New("the stored offsets have changed")

// batch is what one transaction stores.
type batch struct {
	ingest.Prepared
	stretches []stretch
}

// prepare decodes the next batch while the one before is being stored. It takes
// what is waiting and waits for no more, so batches grow with the load.
func (c *Consumer) prepare(ctx context.Context, fetched <-chan stretch, out chan<- batch) {
	for {
		var first stretch
		select {
		case first = <-fetched:
		case <-ctx.Done():
			return
		}
		stretches, messages := []stretch{first}, first.messages
		for size := first.bytes; size < commitBytes && len(fetched) > 0; {
			next := <-fetched
			stretches, messages, size = append(stretches, next), append(messages, next.messages...), size+next.bytes
		}
		select {
		case out <- batch{c.ingest.Prepare(ingest.KafkaSource, messages), stretches}:
		case <-ctx.Done():
			return
		}
	}
}

// unmoved returns the database's places, or errMoved if they differ from mine.
func (c *Consumer) unmoved(ctx context.Context, cursors store.Cursors, mine places) (places, error) {
	stored, err := c.cluster.loadPlaces(ctx, cursors)
	if err != nil {
		return nil, err
	}
	for partition, at := range mine {
		if stored[partition] != at {
			return nil, errMoved
		}
	}
	return stored, nil
}

// store commits a batch with its places, and then brings mine up to them.
func (c *Consumer) store(ctx context.Context, b batch, mine places) error {
	reached := places{}
	for _, s := range b.stretches {
		reached[s.partition] = s.to
	}
	_, err := b.Store(ctx, func(ctx context.Context, tx store.Tables) error {
		stored, err := c.unmoved(ctx, tx.Cursors, mine)
		if err != nil {
			return err
		}
		maps.Copy(stored, reached)
		return c.cluster.savePlaces(ctx, tx.Cursors, stored)
	})
	if err != nil {
		return err
	}
	maps.Copy(mine, reached)
	for _, s := range b.stretches {
		if s.lost > 0 {
			c.lost.Add(s.lost)
			c.cluster.log.ErrorContext(ctx, "Kafka dropped messages of the inbox before they were read",
				"partition", s.partition, "firstOffset", s.firstLost, "offsets", s.lost)
		}
	}
	return nil
}
