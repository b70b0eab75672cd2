// Package query answers reads. Each reply comes from one consistent state.
package query

import (
	"strconv"
	"time"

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

// Period is a period and how settled it is.
type Period struct {
	board.Period
	Status   board.Status
	Revision int
	Outdated bool
}

// PeriodOf describes a stored period.
func PeriodOf(r ranking.Record) Period { return Period{r.Period, r.Status, r.Revision, r.Outdated} }

// Append writes p as replies and published events show it.
func (p Period) Append(out []byte) []byte {
	out = append(append(append(out, `{"key":"`...), p.Key...), `","startAt":`...)
	if p.End == board.Forever {
		out = append(out, `null,"endAt":null`...)
	} else {
		out = AppendTime(append(AppendTime(out, p.Start.Time()), `,"endAt":`...), (p.End - 1).Time())
	}
	out = append(append(append(out, `,"status":"`...), p.Status...), `","revision":`...)
	out = append(strconv.AppendInt(out, int64(p.Revision), 10), `,"outdated":`...)
	return append(strconv.AppendBool(out, p.Outdated), '}')
}

// MarshalJSON is Append.
func (p Period) MarshalJSON() ([]byte, error) { return p.Append(nil), nil }

// AppendTime writes a JSON time in UTC with three decimals, or null for the zero time.
func AppendTime(out []byte, t time.Time) []byte {
	if t.IsZero() {
		return append(out, "null"...)
	}
	out, ms := t.UTC().AppendFormat(append(out, '"'), time.RFC3339), t.Nanosecond()/1e6
	return append(out[:len(out)-1], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z', '"')
}

// Heading is what every reply about a board's period starts with.
type Heading struct {
	Board       board.Slug
	IsTeam      bool
	Period      Period
	Total       int
	RefreshedAt time.Time
	// LogPosition is how far the log had been applied.
	LogPosition event.Position
}

// Identity is how someone is shown. UserID is empty for a virtual account.
type Identity struct {
	Ref              string
	UserID           event.MemberID
	Nickname, Avatar string
}

// Entry is one line of a list. A position or rank of 0 is none.
type Entry struct {
	Identity
	ranking.Figures
	Position, Rank, PreviousRank int
	Likes                        int
	// GlobalRank and LikedByMe are set among friends.
	GlobalRank int
	LikedByMe  bool
	Virtual    bool
}

// List is a stretch of a board.
type List struct {
	Heading
	Entries []Entry
}

// Standing is one member's place on a board.
type Standing struct {
	Heading
	Entry
	// ToNext is the gap to the nearest better score, or 0 when there is none.
	ToNext event.Gap
}

// TopPercent is the member's rank as a share of the board, rounded up, or 0.
func (s *Standing) TopPercent() int {
	if s.Rank == 0 {
		return 0
	}
	return (100*s.Rank + s.Total - 1) / s.Total
}

// Summary describes a board to the public.
type Summary struct {
	Heading
	Rules board.Rules
}

// Viewer is who is asking: the public, a member, or a service with a role.
type Viewer struct {
	ID      event.MemberID
	Trusted bool
}

// Sees returns a member's identity, masked unless it is the viewer's own or the
// viewer is trusted. The ref is the same for everyone.
func (v Viewer) Sees(id event.MemberID, card event.Card, refs member.Refs) Identity {
	shown := Identity{Ref: string(id), UserID: id, Nickname: card.Nickname, Avatar: card.Avatar}
	masked := member.MaskID(string(id))
	if masked != string(id) {
		shown.Ref = refs.Seal(string(id))
	}
	if !v.Trusted && v.ID != id {
		shown.UserID, shown.Nickname = event.MemberID(masked), member.MaskNickname(card.Nickname)
	}
	return shown
}

// Region selects a province or a city. The zero Region is everywhere.
type Region struct {
	Scope member.Scope
	Code  string
}

// Guests returns the accounts that belong in a region's list.
func (r Region) Guests(accounts []virtual.Account) (guests []*virtual.Account) {
	for i := range accounts {
		if r.Code == "" || r.Scope.Code(accounts[i].Card()) == r.Code {
			guests = append(guests, &accounts[i])
		}
	}
	return guests
}

// Page is a window of a list, with its virtual accounts in place and room for
// its members.
type Page struct {
	Entries []Entry
	display ranking.Display
	from    int
}

// NewPage lays a window out.
func NewPage(d ranking.Display, w ranking.Window, refs member.Refs) Page {
	p := Page{Entries: make([]Entry, max(0, min(w.To, d.Len())-w.From)), display: d, from: w.From}
	d.EachGuest(w, func(a *virtual.Account, position int) {
		// No member id holds a control character, so this ref is no member's.
		ref := refs.Seal("\x01" + strconv.FormatInt(int64(a.ID), 10))
		p.Entries[position-1-w.From] = Entry{
			Identity: Identity{Ref: ref, Nickname: member.MaskNickname(a.DisplayName), Avatar: a.Avatar},
			Figures:  ranking.Figures{Score: a.CurrentScore, Total: a.CurrentScore}, Position: position, Virtual: true,
		}
	})
	return p
}

// Put shows the member at a place of the table, unless the display leaves it out.
func (p Page) Put(place int, e Entry) {
	if e.Position = p.display.Position(place); e.Position != 0 {
		p.Entries[e.Position-1-p.from] = e
	}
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
