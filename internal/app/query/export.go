package query

import (
	"context"
	"iter"

	"leaderboard/internal/domain/board"
)

// Export is a whole period as it stood at one position.
type Export struct {
	Heading
	// Digest is set for a finalized period.
	Digest  string
	Entries iter.Seq[Entry]
}

// Export copies a period, so that it can be streamed while events go on.
// revision 0 is the latest.
func (s *Service) Export(ctx context.Context, target Target, revision int) (export Export, err error) {
	err = s.readOne(ctx, reading{Target: target, trusted: true, long: true, revision: revision}, func(sheet *sheet) error {
		v, baseline := sheet.view, sheet.Baseline
		standings := sheet.Standings(v.Members.FreezeNames(), sheet.All().Len())
		cards, likes, refs := v.Profiles.FreezeCards(), sheet.likes().Counts(), v.Shelf.Refs
		if export.Heading = sheet.heading(sheet.All()); sheet.period.Status == board.Finalized {
			export.Digest = sheet.Digest
		}
		export.Entries = func(yield func(Entry) bool) {
			for place, line := range standings.Fetched(cards) {
				id, rank := standings.Names.ID(line.Member), int(line.Rank)
				if !yield(Entry{
					Identity: Viewer{Trusted: true}.Sees(id, cards.Card(line.Member), refs), Figures: standings.Figures(place),
					Position: place + 1, Rank: rank, PreviousRank: baseline.PreviousRank(id, rank), Likes: likes[line.Member],
				}) {
					return
				}
			}
		}
		return nil
	})
	return export, err
}
