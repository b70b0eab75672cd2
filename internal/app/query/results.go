// Package query answers reads. Each reply comes from one consistent state.
package query

import (
	"strconv"
	"time"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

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
