package ranking

import (
	"cmp"
	"iter"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
)

// standingsFormat is the first number of an encoded Standings. Format 1 ends
// before the unranked lines.
const standingsFormat = 2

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
	w.Count(len(s.Unranked))
	for _, l := range s.Unranked {
		w.Text(string(s.Names.ID(l.Member)))
		w.Int(int64(l.Score))
		w.Int(int64(l.Total))
		w.Int(int64(l.Total - l.Largest))
	}
	return w.Compressed()
}

// storedLines reads what encode wrote: the lines, the previous ranks and the unranked lines, in that order.
type storedLines struct {
	*pack.Reader
	// Standings has no lines.
	Standings
	count       int
	hasUnranked bool
}

func readStored(data []byte) storedLines {
	r := pack.NewCompressedReader(data)
	format := r.Uint()
	if format < 1 || format > standingsFormat {
		r.Fail()
	}
	ordering := Ordering{board.Order(strings.Clone(r.Text())), board.Ties(strings.Clone(r.Text()))}
	return storedLines{r, Standings{Ordering: ordering, IsTeam: r.Bool()}, r.Count(), format > 1}
}

// each yields the lines in order, with ids in place of numbers. Lines that are out
// of order are damage, since an index built of them would give wrong ranks.
func (s *storedLines) each(yield func(event.MemberID, Line) bool) {
	var previous Line
	var previousID event.MemberID
	for place := range s.count {
		id, step := event.MemberID(s.Text()), event.Amount(s.Int())
		rank := s.RankAfter(int(previous.Rank), place, place > 0 && step == 0)
		l := Line{Rank: uint32(rank), Score: previous.Score + step, Total: event.Amount(s.Int()), At: event.Instant(s.Int())}
		order := cmp.Or(cmp.Compare(s.Sortable(previous.Score), s.Sortable(l.Score)), cmp.Compare(previous.At, l.At), cmp.Compare(previousID, id))
		if place > 0 && order >= 0 || l.Score < -event.MaxAmount || l.Score > event.MaxAmount || l.At != 0 && s.Ties != board.Earliest {
			s.Fail()
			return
		}
		if !yield(id, l) {
			return
		}
		previous, previousID = l, id
	}
}

func (s *storedLines) previousRanks() []int {
	ranks := make([]int, TopSize)
	for place := range min(s.Count(), TopSize) {
		ranks[place] = int(s.Uint())
	}
	return ranks
}

// eachUnranked yields the unranked lines, with ids in place of numbers.
func (s *storedLines) eachUnranked(yield func(event.MemberID, UnrankedLine) bool) {
	if !s.hasUnranked {
		return
	}
	for range s.Count() {
		id, l := event.MemberID(s.Text()), UnrankedLine{Score: event.Amount(s.Int()), Total: event.Amount(s.Int())}
		l.Largest = l.Total - event.Amount(s.Int())
		if !yield(id, l) {
			return
		}
	}
}

// numbered collects lines, and gives each the number of its id. It refuses a
// member who is unknown or already in seen.
func numbered[L Line | UnrankedLine](stored iter.Seq2[event.MemberID, L], lines []L, find Finder, seen *member.Column[bool], number func(*L) *member.Number) ([]L, error) {
	var ids []event.MemberID
	var found [member.Batch]member.Number
	known := true
	flush := func() {
		find(found[:len(ids)], ids)
		for i, m := range found[:len(ids)] {
			*number(&lines[len(lines)-len(ids)+i]), known = m, known && m != 0 && !seen.Get(m)
			seen.Set(m, true)
		}
		ids = ids[:0]
	}
	for id, l := range stored {
		lines, ids = append(lines, l), append(ids, id)
		if len(ids) == len(found) {
			flush()
		}
	}
	flush()
	if !known {
		return nil, pack.ErrDamaged
	}
	return lines, nil
}

// Finder puts the number of each id in found, or 0 for an unknown one.
type Finder func(found []member.Number, ids []event.MemberID)

// DecodeStandings reads a Revision's data, and the top that went with it. find
// numbers some members at a time, and names must cover them.
func DecodeStandings(data []byte, names *member.Names, find Finder) (s Standings, top []Row, err error) {
	stored := readStored(data)
	s = stored.Standings
	s.Names = names
	var seen member.Column[bool]
	s.Lines, err = numbered(stored.each, make([]Line, 0, stored.count), find, &seen, func(l *Line) *member.Number { return &l.Member })
	if err != nil {
		return Standings{}, nil, err
	}
	top, previous := s.Top(nil), stored.previousRanks()
	for place := range top {
		top[place].PreviousRank = previous[place]
	}
	if stored.hasUnranked {
		s.Unranked, err = numbered(stored.eachUnranked, []UnrankedLine{}, find, &seen, func(l *UnrankedLine) *member.Number { return &l.Member })
	}
	return s, top, cmp.Or(stored.Err(), err)
}

// Excerpt is what a Revision says of one member. Its Row has only figures if they are unranked.
type Excerpt struct {
	Row
	IsTeam bool
	// Count is the number of members ranked.
	Count int
	// ToNext is the gap to the nearest better score, or 0 when there is none.
	ToNext event.Gap
	// LacksFigures says that the member may have team figures that are not stored.
	LacksFigures bool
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
	previousRanks := stored.previousRanks()
	if e.Position > 0 {
		e.PreviousRank = previousRanks[e.Position-1]
		return e, stored.Err()
	}
	e.LacksFigures = stored.IsTeam && !stored.hasUnranked
	for id, l := range stored.eachUnranked {
		if id == user {
			e.Figures = l.figures()
			break
		}
	}
	return e, stored.Err()
}
