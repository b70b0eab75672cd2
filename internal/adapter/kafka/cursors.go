package kafka

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"leaderboard/internal/app/store"
)

// cursor is how far a partition has been read.
type cursor struct {
	Next int64 `json:"next"`
	// Checksum is that of the record before Next, or 0 if unknown. It shows
	// whether the partition has since been replaced by one of the same name.
	Checksum uint64 `json:"seal,omitempty"`
	// Started says that the partition has been looked at, even if it was empty.
	Started bool `json:"started,omitempty"`
	// Replacements counts the times that the partition was found replaced.
	Replacements int `json:"replacements,omitempty"`
}

// partitionCursors holds a cursor for each partition; one that is absent is unread.
type partitionCursors map[int]cursor

func (c *Cluster) cursorName() string { return "kafka:" + c.settings.Group + ":" + c.settings.TopicIn }

func (c *Cluster) loadCursors(ctx context.Context, cursors store.Cursors) (partitionCursors, error) {
	text, err := cursors.Get(ctx, c.cursorName())
	if err != nil {
		return nil, err
	}
	stored := partitionCursors{}
	if err := json.Unmarshal([]byte(cmp.Or(text, "{}")), &stored); err != nil {
		return nil, fmt.Errorf("cursor %s: %w", c.cursorName(), err)
	}
	return stored, nil
}

func (c *Cluster) saveCursors(ctx context.Context, cursors store.Cursors, reached partitionCursors) error {
	text, _ := json.Marshal(reached) // numbers cannot fail
	return cursors.Set(ctx, c.cursorName(), string(text))
}
