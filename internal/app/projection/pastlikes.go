package projection

import (
	"context"
	"fmt"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/semaphore"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
)

// These bound the cache of past periods' likes, though it always keeps the latest.
const (
	pastLikesBytes   = 32 << 20
	pastLikesPeriods = 1024
)

// pastLikes holds the dropped likes that were read last. One period is read at a time.
type pastLikes struct {
	held    *lru.Cache[community.DroppedLikes, *community.PastLikes]
	loading supervise.Shared[*community.PastLikes]
	turn    *semaphore.Weighted
}

func newPastLikes() *pastLikes {
	held, _ := lru.New[community.DroppedLikes, *community.PastLikes](pastLikesPeriods) // fails only for a size below 1
	return &pastLikes{held: held, turn: semaphore.NewWeighted(1)}
}

// PastLikes returns a period's likes for Snapshot.WithLikes, or nil if the state has them.
func (p *Projector) PastLikes(ctx context.Context, slug board.Slug, period string) (*community.PastLikes, error) {
	s, err := p.served()
	if err != nil {
		return nil, err
	}
	s.stateMu.RLock()
	wanted, dropped := s.DroppedLikes(slug, period)
	s.stateMu.RUnlock()
	cache := s.pastLikes
	if past, held := cache.held.Get(wanted); held || !dropped {
		return past, nil
	}
	return cache.loading.Do(ctx, fmt.Sprint(wanted), func(ctx context.Context) (*community.PastLikes, error) {
		if err := cache.turn.Acquire(ctx, 1); err != nil {
			return nil, err
		}
		defer cache.turn.Release(1)
		var members *community.State
		if !s.locked(func() { members = s.community.Snapshot() }) {
			return nil, ErrNotReady
		}
		past, err := members.ReadLikes(wanted, func(visit func(event.Position, *event.Event)) error {
			return scanEntries(ctx, p.db.Tables().Log, wanted.First, wanted.Last, visit)
		})
		if err == nil {
			cache.add(past)
		}
		return past, err
	})
}

func (c *pastLikes) add(past *community.PastLikes) {
	c.held.Add(past.DroppedLikes, past)
	total := 0
	for _, held := range c.held.Values() {
		total += held.Bytes
	}
	for total > pastLikesBytes && c.held.Len() > 1 {
		_, oldest, _ := c.held.RemoveOldest()
		total -= oldest.Bytes
	}
}

// scanEntries visits the entries from one position to another, and perhaps some on either side.
func scanEntries(ctx context.Context, log store.LogLookup, from, to event.Position, visit func(event.Position, *event.Event)) error {
	var entries []event.Event
	for from <= to {
		chunks, err := log.From(ctx, from, int(min(pageChunks, to-from+1)))
		if err != nil {
			return err
		}
		if len(chunks) == 0 || chunks[len(chunks)-1].End.Position < from {
			return store.ErrDiverged
		}
		for i := 0; i < len(chunks) && from <= to; i++ {
			entries, err = event.Unpack(entries[:0], chunks[i].Data)
			if err != nil {
				return err
			}
			for j := range entries {
				visit(chunks[i].First(len(entries))+event.Position(j), &entries[j])
			}
			from = chunks[i].End.Position + 1
		}
	}
	return nil
}

// WithLikes is community.State.WithLikes for a Snapshot.
func (s *Snapshot) WithLikes(slug board.Slug, period string, past *community.PastLikes) (_ *Snapshot, ok bool) {
	state, ok := s.State.WithLikes(slug, period, past)
	if state == s.State {
		return s, ok
	}
	with := *s
	with.State = state
	return &with, ok
}
