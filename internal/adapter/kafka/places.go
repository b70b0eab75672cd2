package kafka

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	kafkago "github.com/segmentio/kafka-go"

	"leaderboard/internal/app/store"
)

// place is how far a partition has been read.
type place struct {
	Next int64 `json:"next"`
	// Seal is a hash of the message before Next, or 0. It tells the partition
	// that was read from a later one of the same name.
	Seal uint64 `json:"seal,omitempty"`
}

// places holds a place for each partition; one that is absent is unread.
type places map[int]place

func (c *Cluster) cursor() string { return "kafka:" + c.settings.Group + ":" + c.settings.TopicIn }

func (c *Cluster) loadPlaces(ctx context.Context, cursors store.Cursors) (places, error) {
	text, err := cursors.Get(ctx, c.cursor())
	if err != nil {
		return nil, err
	}
	stored := places{}
	if err := json.Unmarshal([]byte(cmp.Or(text, "{}")), &stored); err != nil {
		return nil, fmt.Errorf("cursor %s: %w", c.cursor(), err)
	}
	return stored, nil
}

func (c *Cluster) savePlaces(ctx context.Context, cursors store.Cursors, reached places) error {
	text, _ := json.Marshal(reached) // numbers cannot fail
	return cursors.Set(ctx, c.cursor(), string(text))
}

// standing is how a stored place relates to its partition as that is now.
type standing struct {
	// first is the partition's earliest offset.
	first int64
	// replaced says that the place lies in a history that the partition does not
	// have: the topic was made again, or lost its tail.
	replaced bool
}

func (c *Cluster) locate(ctx context.Context, partition int, at place) (standing, error) {
	firsts, err := c.offsets(ctx, kafkago.FirstOffsetOf, partition)
	s := standing{first: firsts[partition]}
	if err != nil || at.Next <= s.first {
		return s, err
	}
	ends, err := c.offsets(ctx, kafkago.LastOffsetOf, partition)
	if s.replaced = at.Next > ends[partition]; err != nil || s.replaced || at.Seal == 0 {
		return s, err
	}
	records, err := c.fetch(ctx, partition, at.Next-1, 1)
	if len(records) > 0 {
		found := records[0].after()
		s.replaced = found.Next == at.Next && found.Seal != 0 && found.Seal != at.Seal
	}
	return s, err
}
