package ranking

import (
	"bufio"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"strconv"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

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

// Fetched yields the lines and their places, having made each member's id quick
// to read, and their card too if cards is not nil.
func (s Standings) Fetched(cards *member.Profiles) iter.Seq2[int, Line] {
	return func(yield func(int, Line) bool) {
		members := make([]member.Number, 0, member.Batch)
		for place, l := range s.Lines {
			if place%member.Batch == 0 {
				members = members[:0]
				for _, next := range s.Lines[place:min(len(s.Lines), place+member.Batch)] {
					members = append(members, next.Member)
				}
				if s.Names.Fetch(members); cards != nil {
					cards.Fetch(members)
				}
			}
			if !yield(place, l) {
				return
			}
		}
	}
}

// Figures returns the figures of the line at a place.
func (s Standings) Figures(place int) Figures { return s.figuresOf(s.Lines[place]) }

func (s Standings) figuresOf(l Line) Figures {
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
	for _, l := range s.Fetched(nil) {
		text := append(strconv.AppendUint(out.AvailableBuffer(), uint64(l.Rank), 10), '\t')
		text = append(append(text, s.Names.ID(l.Member)...), '\t')
		_, _ = out.Write(append(l.Score.Append(text), '\n')) // a hash takes every write
	}
	_ = out.Flush()
	return hex.EncodeToString(hash.Sum(nil))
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
