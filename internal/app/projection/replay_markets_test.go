package projection

import (
	"fmt"
	"slices"
	"testing"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/market"
)

func TestAReplayJoinsChunksOfTradesAndNoOthers(t *testing.T) {
	const perChunk = 4000
	score := event.Event{Kind: event.Score, User: "ann", Metric: "steps", Amount: event.One}
	kinds := []event.Kind{event.Score, event.Trade, event.Trade, event.Score, event.Score, event.Trade, event.Trade, event.Trade, event.Trade}
	chunks, position := make(chan store.Chunk, len(kinds)), event.Position(0)
	var oneByOne community.Writer
	for _, kind := range kinds {
		entries := slices.Repeat([]event.Event{score}, perChunk)
		for i := 0; kind == event.Trade && i < perChunk; i += 100 {
			n := int(position) + i
			entries[i] = event.Event{
				Kind: event.Trade, ID: fmt.Sprint(n), User: "ann", At: event.Instant(1e9 - n), Metric: event.TradeVolume, Amount: event.Amount(n),
				Tags: event.TradeTags("rain", "YES"), Body: event.TradeTerms{Sells: n%3 == 0, Quantity: event.One},
			}
		}
		if _, err := oneByOne.Apply(entries); err != nil {
			t.Fatal(err)
		}
		position += perChunk
		chunks <- store.Chunk{End: store.Mark{Position: position}, Data: string(event.Pack(entries))}
	}
	close(chunks)

	s := emptyState()
	var steps []string
	err := s.replayChunks(chunks, func(_ *community.Journal, before event.Position) {
		steps = append(steps, fmt.Sprint(before/perChunk, "-", s.Mark.Position/perChunk))
	})
	if want := []string{"0-1", "1-3", "3-4", "4-5", "5-8", "8-9"}; err != nil || !slices.Equal(steps, want) {
		t.Errorf("the steps cover the chunks %v (error %v), want %v", steps, err, want)
	}
	if got := s.Markets(); got.Count(market.Open) != 1 || got.FirstDifferentMarket(oneByOne.Markets()) != "" || !got.SamePositions(oneByOne.Markets(), s.Find("ann")) {
		t.Error("the markets differ from those of one chunk at a time")
	}
}
