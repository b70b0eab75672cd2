package mirror

import (
	"sort"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

func (b *published) payout(prizes board.Prizes) ranking.Payout {
	return ranking.Payout{Prizes: prizes, Ordering: b.Ordering, Count: b.Heading.Total}
}

// askAwards asks how far the ties at the scores first and last reach. The function
// that it returns gives consecutive entries from first to last their awards.
func (b *published) askAwards(batch ReadBatch, prizes board.Prizes, first, last event.Amount) func([]ranking.Entry) {
	if !prizes.HasBands() {
		return func([]ranking.Entry) {}
	}
	nextWorse := b.Ordering.Sortable(b.Ordering.Sortable(last) + 1)
	better, noWorse := batch.Count(b.Entries, scoreKey(b.Ordering, first)), batch.Count(b.Entries, scoreKey(b.Ordering, nextWorse))
	return func(entries []ranking.Entry) { awardRange(b.payout(prizes), entries, better(), noWorse()) }
}

// awardRange gives consecutive entries their awards. better counts the members with
// a better score than the first, and noWorse those with none worse than the last.
func awardRange(p ranking.Payout, entries []ranking.Entry, better, noWorse int) {
	p.SetAwards(entries, func(e *ranking.Entry) ranking.Tie {
		from, to := better, noWorse
		if e.Score != entries[0].Score {
			from = e.Position - 1
		}
		if next := sort.Search(len(entries), func(i int) bool { return entries[i].Rank > e.Rank }); next < len(entries) {
			to = entries[next].Position - 1
		}
		return p.Tie(e.Rank, e.Score, from, to)
	})
}

// setStoredAwards gives a board's stored top its awards, as far as a place. It fails
// if one depends on the size of a tie that may go on past the last row.
func setStoredAwards(p ranking.Payout, top []ranking.Entry, place int) error {
	if !p.HasBands() || place == 0 {
		return nil
	}
	awardRange(p, top, 0, len(top))
	last := top[len(top)-1]
	if len(top) < p.Count && top[place-1].Rank == last.Rank && last.Award.Band != "" {
		return errNoCopy
	}
	return nil
}
