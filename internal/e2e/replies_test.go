package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/naive"
)

// In these shapes a null rank, id or gap decodes as the zero value, which no
// real one has.

type problem struct {
	StatusCode    int
	Code, Message string
}

type receipt struct {
	Position, Accepted, Duplicates int
	Rejected                       []struct {
		Index             int
		ID, Code, Message string
	}
}

type shownPeriod struct {
	Key, Status    string
	StartAt, EndAt time.Time
	Revision       int
	Outdated       bool
}

type shownEntry struct {
	testkit.Entry
	DisplayPosition, GlobalRank, PreviousRank, LikeCount int
	RankChange                                           *int
	Ref, Nickname, Avatar                                string
	IsVirtual, LikedByMe                                 bool
}

// String is "rank:member=score", with a virtual account under its name.
func (e shownEntry) String() string {
	return fmt.Sprintf("%d:%s=%s", e.Rank, cmp.Or(e.UserID, e.Nickname), e.EffectiveScore)
}

type shownEntries []shownEntry

func (entries shownEntries) String() string { return spell(entries, shownEntry.String) }

type shownList struct {
	Type            string
	Period          shownPeriod
	Rankings        shownEntries
	TotalCount      int
	LastRefreshedAt time.Time
}

type shownStanding struct {
	shownEntry
	Type                   string
	Period                 shownPeriod
	TotalCount, TopPercent int
	ToNextRank             naive.Amount
}

type myRanks struct {
	UserID string
	Boards []shownStanding
}

// spell joins what word makes of each item, to compare a sequence as one line.
func spell[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return strings.Join(words, " ")
}

// list reads a path under /leaderboard/ with no token.
func (s *server) list(path string) shownList {
	s.t.Helper()
	return decoded[shownList](s.get("/leaderboard/"+path, "").ok())
}

func (s *server) listAs(member, path string) shownList {
	s.t.Helper()
	return decoded[shownList](s.get("/leaderboard/"+path, as(member)).ok())
}

// shows checks a public list, written as "1:A=30 2:B=20".
func (s *server) shows(path, want string) {
	s.t.Helper()
	same(s.t, path, s.list(path).Rankings.String(), want)
}

// myRank reads one board; more parameters may follow its slug, after "&".
func (s *server) myRank(member, board string) shownStanding {
	s.t.Helper()
	boards := decoded[myRanks](s.get("/leaderboard/my-rank?board="+board, as(member)).ok()).Boards
	if len(boards) != 1 {
		s.t.Fatalf("my-rank for %s has %d boards", board, len(boards))
	}
	return boards[0]
}

func (s *server) standings(board, period string, members []string) []shownStanding {
	s.t.Helper()
	a := s.admin("POST", "/leaderboard/"+board+"/users?period="+period, `{"userIds":`+asJSON(members)+`}`)
	return decoded[struct{ Standings []shownStanding }](a).Standings
}

// exported reads a board in full; more parameters may follow the period.
func (s *server) exported(board, period string) (shownEntries, answer) {
	s.t.Helper()
	a := s.admin("GET", "/leaderboard/"+board+"/export?format=ndjson&period="+period, "")
	var entries shownEntries
	for line := range strings.Lines(a.body) {
		var e shownEntry
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			s.t.Fatalf("%s: %v in %s", a.request, err, line)
		}
		entries = append(entries, e)
	}
	same(s.t, "X-Total-Count", a.header.Get("X-Total-Count"), fmt.Sprint(len(entries)))
	return entries, a
}
