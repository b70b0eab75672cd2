package ranking

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// standingsFormat is the first number of an encoded Standings.
const standingsFormat = 1

// Line is one member's result.
type Line struct {
	Member member.Number
	Rank   uint32
	Score  event.Amount
	Total  event.Amount
	At     event.Instant
}

// Standings is a copy of a ranking's lines that later events do not reach.
type Standings struct {
	Ordering
	IsTeam bool
	Names  *member.Names
	Lines  []Line
}

// Standings copies the first limit lines. names must cover every member.
func (r *LeaderboardRanking) Standings(names *member.Names, limit int) Standings {
	s := Standings{Ordering: r.ordering, IsTeam: r.IsTeam, Names: names, Lines: make([]Line, 0, min(limit, r.all.Len()))}
	for e := range r.all.Entries(0, limit) {
		s.Lines = append(s.Lines, Line{Member: e.Member, Rank: uint32(e.Rank), Score: e.Score})
	}
	if r.IsTeam || r.ordering.Ties == board.Earliest {
		for i := range s.Lines {
			f := r.Figures(s.Lines[i].Member)
			s.Lines[i].Total, s.Lines[i].At = f.Total, f.At
		}
	}
	return s
}

// Figures returns the figures of the line at a place.
func (s Standings) Figures(place int) Figures {
	l := s.Lines[place]
	f := Figures{Score: l.Score, Total: l.Total, At: l.At, Qualified: true}
	if s.IsTeam {
		f.Largest = l.Total - l.Score
	}
	return f
}

// Digest is the SHA-256 of one "rank TAB userId TAB score LF" for each line.
func (s Standings) Digest() string {
	hash := sha256.New()
	out := bufio.NewWriter(hash)
	for _, l := range s.Lines {
		text := append(strconv.AppendUint(out.AvailableBuffer(), uint64(l.Rank), 10), '\t')
		text = append(append(text, s.Names.ID(l.Member)...), '\t')
		_, _ = out.Write(append(l.Score.Append(text), '\n')) // a hash takes every write
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

// encode packs s, and the previous ranks of its top, for storage. Members go by
// id, so the result does not depend on how they are numbered.
func (s Standings) encode(top []Row) []byte {
	w := pack.Writer{Bytes: make([]byte, 0, 20*len(s.Lines)+64)}
	w.Uint(standingsFormat)
	w.Text(string(s.Order))
	w.Text(string(s.Ties))
	w.Bool(s.IsTeam)
	w.Count(len(s.Lines))
	var previous event.Amount
	for _, l := range s.Lines {
		w.Text(string(s.Names.ID(l.Member)))
		w.Int(int64(l.Score - previous))
		w.Int(int64(l.Total))
		w.Int(int64(l.At))
		previous = l.Score
	}
	w.Count(len(top))
	for _, row := range top {
		w.Uint(uint64(row.PreviousRank))
	}
	return w.Bytes
}

// DecodeStandings reads a Revision's data, and the top that went with it. find
// numbers the members, and names must cover them.
func DecodeStandings(data []byte, names *member.Names, find func(event.MemberID) member.Number) (Standings, []Row, error) {
	r := pack.NewReader(string(data))
	if r.Uint() != standingsFormat {
		r.Fail()
	}
	ordering := Ordering{board.Order(strings.Clone(r.Text())), board.Ties(strings.Clone(r.Text()))}
	s := Standings{Ordering: ordering, IsTeam: r.Bool(), Names: names}
	s.Lines = make([]Line, r.Count())
	var l Line
	for place := range s.Lines {
		m, step := find(event.MemberID(r.Text())), event.Amount(r.Int())
		if m == 0 {
			r.Fail()
			break
		}
		rank := s.RankAfter(int(l.Rank), place, place > 0 && step == 0)
		l = Line{Member: m, Rank: uint32(rank), Score: l.Score + step, Total: event.Amount(r.Int()), At: event.Instant(r.Int())}
		s.Lines[place] = l
	}
	top := s.Top(nil)
	for place := range min(r.Count(), len(top)) {
		top[place].PreviousRank = int(r.Uint())
	}
	return s, top, r.Err()
}

// Ranking turns s back into a ranking that can be read but not added to.
func (s Standings) Ranking(p board.Period, roster Roster) *LeaderboardRanking {
	stated := &statedTally{}
	r := &LeaderboardRanking{Period: p, IsTeam: s.IsTeam, ordering: s.Ordering, roster: &roster, tally: stated}
	r.all = newTable(s.Ordering, r.roster, func(yield func(key) bool) {
		for place, l := range s.Lines {
			f := s.Figures(place)
			stated.stated.Set(l.Member, f)
			if !yield(r.key(l.Member, f)) {
				return
			}
		}
	})
	return r
}
