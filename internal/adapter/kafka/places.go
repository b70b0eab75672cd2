package kafka

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"leaderboard/internal/app/store"
)

// place is how far a partition has been read.
type place struct {
	Next int64 `json:"next"`
	// Seal is the seal of the record before Next, or 0 if that is not known. It
	// tells the partition that was read from a later one of the same name.
	Seal uint64 `json:"seal,omitempty"`
	// Started says that the partition has been looked at, even if it was empty.
	Started bool `json:"started,omitempty"`
	// Replacements counts the times that the partition was found replaced.
	Replacements int `json:"replacements,omitempty"`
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
