package ranking

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"iter"
	"math"
	"slices"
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
	// Unranked holds, in order of member, the figures of those who have some and
	// no rank. It is nil where they are not known, as in a revision of format 1.
	Unranked []UnrankedLine
}

// UnrankedLine is the figures of a member who is hidden, or whose team scores nothing.
type UnrankedLine struct {
	Member                member.Number
	Score, Total, Largest event.Amount
}

func (l UnrankedLine) figures() Figures {
	return Figures{Score: l.Score, Total: l.Total, Largest: l.Largest}
}

// WholeStandings copies every line, and the figures of the unranked.
func (r *LeaderboardRanking) WholeStandings(names *member.Names) Standings {
	s := r.Standings(names, math.MaxInt)
	s.Unranked = []UnrankedLine{}
	for m := range r.tally.members() {
		f := r.Figures(m)
		if ranked := f.Qualified && !r.roster.Hidden.Get(m); !ranked && (f.Score != 0 || f.Total != 0) {
			s.Unranked = append(s.Unranked, UnrankedLine{m, f.Score, f.Total, f.Largest})
		}
	}
	slices.SortFunc(s.Unranked, func(a, b UnrankedLine) int { return cmp.Compare(a.Member, b.Member) })
	return s
}

// UnrankedFingerprint differs, in all likelihood, whenever an unranked line does.
func (s Standings) UnrankedFingerprint() (sum uint64) {
	for _, l := range s.Unranked {
		sum += fingerprint(l.Member, Figures{Score: l.Score, Total: l.Total, Qualified: true})
	}
	return sum
}

// WithTiesAsIn returns s with the members of each score in the order that ids has
// them, ahead of any that it lacks. It is for standings under earliest ties.
func (s Standings) WithTiesAsIn(ids []event.MemberID) Standings {
	ahead := make(map[event.MemberID]int, len(ids))
	for place, id := range ids {
		ahead[id] = len(ids) - place
	}
	s.Lines = slices.Clone(s.Lines)
	slices.SortStableFunc(s.Lines, func(a, b Line) int {
		return cmp.Or(cmp.Compare(s.Sortable(a.Score), s.Sortable(b.Score)), cmp.Compare(ahead[s.Names.ID(b.Member)], ahead[s.Names.ID(a.Member)]))
	})
	for place := range s.Lines {
		// The times must sort as the lines now do.
		s.Lines[place].Rank, s.Lines[place].At = uint32(place+1), event.Instant(place)
	}
	return s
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
	r := &LeaderboardRanking{Period: p, IsTeam: s.IsTeam, ordering: s.Ordering, roster: &roster, tally: stated, rankedOnly: s.Unranked == nil}
	for _, l := range s.Unranked {
		stated.stated.Set(l.Member, l.figures())
	}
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
