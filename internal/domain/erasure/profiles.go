package erasure

import (
	"leaderboard/internal/domain/event"
)

// Remove takes the profiles, metadata and posts out of a member's events, and returns the
// profiles. The events stay, since their positions and ids must not change.
func Remove(events []event.Event, id event.MemberID, keepRegions bool) (cards []event.Card) {
	for i := range events {
		e := &events[i]
		if e.User != id {
			continue
		}
		e.DropMetadata()
		e.DropPostContent()
		if card := e.Card; card != nil {
			cards, e.Card = append(cards, *card), nil
			if keepRegions {
				e.Card = new(card.Regions())
			}
		}
	}
	return cards
}
