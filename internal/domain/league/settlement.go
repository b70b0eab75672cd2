package league

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
)

// Settlement is what the end of a period does to members' tiers. It also settles
// the periods before, in which nobody scored.
type Settlement struct {
	End               event.Instant
	Promoted, Demoted []event.MemberID
	// Stayed lists only newcomers, so that the lowest tier becomes their own.
	Stayed []event.MemberID
}

// Note records where a ranked member finished.
func (s *Settlement) Note(id event.MemberID, zone board.LeagueZone, newcomer bool) {
	switch {
	case zone == board.Promote:
		s.Promoted = append(s.Promoted, id)
	case zone == board.Demote:
		s.Demoted = append(s.Demoted, id)
	case newcomer:
		s.Stayed = append(s.Stayed, id)
	}
}

// moveList is members who all move by one number of tiers.
type moveList struct {
	members *[]event.MemberID
	step    int
}

// lists are in their stored order.
func (s *Settlement) lists() []moveList {
	return []moveList{{&s.Demoted, -1}, {&s.Stayed, 0}, {&s.Promoted, 1}}
}

// Entry returns s for a board's log. It is one entry however large, so that no
// instance can ever hold half a settlement.
func (s *Settlement) Entry(slug board.Slug) event.Event {
	var w pack.Writer
	for _, list := range s.lists() {
		w.Count(len(*list.members))
		for _, id := range *list.members {
			w.Text(string(id))
		}
	}
	return event.Event{Kind: event.LeagueSettled, At: s.End, Board: string(slug), Data: string(w.Compressed())}
}

// SettlementIn decodes what Entry returned.
func SettlementIn(e *event.Event) (Settlement, error) {
	s, r := Settlement{End: e.At}, pack.NewCompressedReader([]byte(e.Data))
	for _, list := range s.lists() {
		ids := make([]event.MemberID, r.Count())
		for i := range ids {
			ids[i] = event.MemberID(r.Text())
		}
		*list.members = ids
	}
	return s, r.Err()
}
