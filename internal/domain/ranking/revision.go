package ranking

import (
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// standingsFormat is the first number of an encoded Standings.
const standingsFormat = 1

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
	for _, l := range s.Fetched(nil) {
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
	return w.Compressed()
}

// storedLines reads what encode wrote: first the lines, and then the previous ranks.
type storedLines struct {
	*pack.Reader
	// Standings has no lines.
	Standings
	count int
}

func readStored(data []byte) storedLines {
	r := pack.NewCompressedReader(data)
	if r.Uint() != standingsFormat {
		r.Fail()
	}
	ordering := Ordering{board.Order(strings.Clone(r.Text())), board.Ties(strings.Clone(r.Text()))}
	return storedLines{r, Standings{Ordering: ordering, IsTeam: r.Bool()}, r.Count()}
}

// each yields the lines in order, with ids in place of numbers.
func (s *storedLines) each(yield func(event.MemberID, Line) bool) {
	var l Line
	for place := range s.count {
		id, step := event.MemberID(s.Text()), event.Amount(s.Int())
		rank := s.RankAfter(int(l.Rank), place, place > 0 && step == 0)
		if l = (Line{Rank: uint32(rank), Score: l.Score + step, Total: event.Amount(s.Int()), At: event.Instant(s.Int())}); !yield(id, l) {
			return
		}
	}
}

func (s *storedLines) previousRanks() []int {
	ranks := make([]int, TopSize)
	for place := range min(s.Count(), TopSize) {
		ranks[place] = int(s.Uint())
	}
	return ranks
}

// DecodeStandings reads a Revision's data, and the top that went with it. find
// numbers some members at a time, and names must cover them.
func DecodeStandings(data []byte, names *member.Names, find func(found []member.Number, ids []event.MemberID)) (Standings, []Row, error) {
	stored := readStored(data)
	s := stored.Standings
	s.Names, s.Lines = names, make([]Line, 0, stored.count)
	var ids []event.MemberID
	var found [member.Batch]member.Number
	for id, l := range stored.each {
		if s.Lines, ids = append(s.Lines, l), append(ids, id); len(ids) < len(found) && len(s.Lines) < stored.count {
			continue
		}
		if find(found[:len(ids)], ids); slices.Contains(found[:len(ids)], 0) {
			return Standings{}, nil, pack.ErrDamaged
		}
		for i := range ids {
			s.Lines[len(s.Lines)-len(ids)+i].Member = found[i]
		}
		ids = ids[:0]
	}
	top, previous := s.Top(nil), stored.previousRanks()
	for place := range top {
		top[place].PreviousRank = previous[place]
	}
	return s, top, stored.Err()
}

// Excerpt is what a Revision says of one member. Its Row is zero if they are unranked.
type Excerpt struct {
	Row
	IsTeam bool
	// Count is the number of members ranked.
	Count int
	// ToNext is the gap to the nearest better score, or 0 when there is none.
	ToNext event.Gap
}

// ExcerptOf passes over a Revision's data for one member, which costs a small
// part of making a ranking of it.
func ExcerptOf(data []byte, user event.MemberID) (Excerpt, error) {
	stored := readStored(data)
	e := Excerpt{IsTeam: stored.IsTeam, Count: stored.count}
	var place int
	var previous Line
	var gap event.Gap
	for id, l := range stored.each {
		if place > 0 && l.Score != previous.Score {
			gap = l.Score.GapTo(previous.Score)
		}
		if place, previous = place+1, l; id == user {
			e.Row, e.ToNext = Row{UserID: user, Position: place, Rank: int(l.Rank), Figures: stored.figuresOf(l)}, gap
		}
		if e.Position > TopSize {
			return e, stored.Err()
		}
	}
	if e.Position > 0 {
		e.PreviousRank = stored.previousRanks()[e.Position-1]
	}
	return e, stored.Err()
}
