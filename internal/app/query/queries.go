package query

import (
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/fault"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/virtual"
)

// Target names a board and one of its periods: by key, as "previous", or by
// nothing for the current one.
type Target struct {
	Board  board.Slug
	Period string
}

// Region selects a province or a city. The zero Region is everywhere.
type Region struct {
	Scope member.Scope
	Code  string
}

// Guests returns the accounts that belong in a region's list.
func (r Region) Guests(accounts []virtual.VirtualAccount) (guests []*virtual.VirtualAccount) {
	for i := range accounts {
		if r.Code == "" || r.Scope.Code(accounts[i].Card()) == r.Code {
			guests = append(guests, &accounts[i])
		}
	}
	return guests
}

// ListQuery asks for the top of a board.
type ListQuery struct {
	Target
	Region        Region
	Offset, Limit int
	WithVirtual   bool
}

// Window is the stretch asked for, which stops at the display limit.
func (q ListQuery) Window(config board.LeaderboardConfig) ranking.Window {
	return ranking.Window{From: min(q.Offset, config.DisplayLimit), To: min(q.Offset+q.Limit, config.DisplayLimit)}
}

// RankQuery asks for the caller's standing on one board, or on every enabled
// one when Board is empty.
type RankQuery struct {
	Target
	User event.MemberID
	// Regional ranks within the caller's own region of Scope.
	Regional    bool
	Scope       member.Scope
	WithVirtual bool
}

// AroundQuery asks for the caller's neighbours.
type AroundQuery struct {
	RankQuery
	Radius int
}

// ErrNotOnReader is a reader instance's answer to what only a full one knows.
var ErrNotOnReader = fault.New(fault.Misdirected, "not_on_reader", "this is a reader instance; send the request to a full one")
