package ranking

import (
	"cmp"
	"iter"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// Revision is the whole of an ended period, encoded. Number 0 is rewritten until
// the period is finalized; the others never change.
type Revision struct {
	Number   int
	Position event.Position
	Digest   string
	// Prizes is the board's when the revision was made. Number 0 has none of its own.
	Prizes board.Prizes
	Data   []byte
}

// revisionFormat is the first number of a Revision's data. The ordering and what
// is needed to list teams follow, then the entries, the previous ranks of the top,
// and the unranked members.
// Format 1 has fewer figures in an entry, and no unranked members.
const revisionFormat = 2

// encode names members by id, so the result does not depend on their numbers.
func (r *LeaderboardRanking) encode(top []Entry) []byte {
	w := pack.Writer{Bytes: make([]byte, 0, 24*r.all.Len()+64)}
	w.Uint(revisionFormat)
	w.Text(string(r.all.Order))
	w.Text(string(r.all.Ties))
	w.Bool(r.IsTeam)
	w.Bool(r.Plan.FollowsTree())
	w.Bool(r.Plan.CountOwn)
	w.Int(int64(r.asOf.FirstBefore))
	w.Count(r.all.Len())
	var previous event.Amount
	for batch := range r.Batches() {
		for i := range batch {
			// A step from the score before compresses better than the score.
			step := batch[i].Figures
			step.Score, previous = step.Score-previous, step.Score
			w.Text(string(batch[i].UserID))
			step.Write(&w)
		}
	}
	w.Count(len(top))
	for i := range top {
		w.Uint(uint64(top[i].PreviousRank))
	}
	for m, f := range r.unranked {
		w.Text(string(r.roster.Names.ID(m)))
		f.Write(&w)
	}
	return w.Compressed()
}

// revisionReader reads a Revision's parts, in the order in which they are stored.
type revisionReader struct {
	*pack.Reader
	index.Ordering
	format uint64
	isTeam bool
	// hasTeams says that the figures hold the size of every team.
	hasTeams, countOwn bool
	firstBefore        event.Instant
	count              int
}

func readRevision(data []byte) *revisionReader {
	r := &revisionReader{Reader: pack.NewCompressedReader(data)}
	r.format = r.Uint()
	if r.format < 1 || r.format > revisionFormat {
		r.Fail()
	}
	r.Order, r.Ties = board.Order(strings.Clone(r.Text())), board.Ties(strings.Clone(r.Text()))
	r.isTeam = r.Bool()
	if r.format > 1 {
		r.hasTeams, r.countOwn, r.firstBefore = r.Bool(), r.Bool(), event.Instant(r.Int())
	}
	r.count = r.Count()
	return r
}

func (r *revisionReader) figuresAfter(previous event.Amount) score.Figures {
	if r.format > 1 {
		f := score.ReadFigures(r.Reader)
		f.Score += previous
		return f
	}
	f := score.Figures{Score: previous + event.Amount(r.Int()), Total: event.Amount(r.Int()), At: event.Instant(r.Int()), Qualified: true}
	if r.isTeam {
		f.Largest = f.Total - f.Score
	}
	return f
}

// ranked yields the entries; the Entry is reused. Any that are out of order are
// damage, since an index built of them would give wrong ranks.
func (r *revisionReader) ranked(yield func(*Entry) bool) {
	var e Entry
	for place := range r.count {
		id, f := event.MemberID(r.Text()), r.figuresAfter(e.Score)
		order := cmp.Or(cmp.Compare(r.Sortable(e.Score), r.Sortable(f.Score)), cmp.Compare(e.At, f.At))
		inOrder := place == 0 || order < 0 || order == 0 && e.UserID < id
		if !inOrder || !f.Qualified || f.Score < -event.MaxAmount || f.Score > event.MaxAmount || f.At != 0 && r.Ties != board.Earliest {
			r.Fail()
			return
		}
		e.Rank = r.RankAfter(e.Rank, place, place > 0 && f.Score == e.Score)
		e.UserID, e.Figures, e.Position = id, f, place+1
		if !yield(&e) {
			return
		}
	}
}

func (r *revisionReader) previousRanks() []int {
	ranks := make([]int, TopSize)
	for place := range min(r.Count(), TopSize) {
		ranks[place] = int(r.Uint())
	}
	return ranks
}

func (r *revisionReader) unranked(yield func(*Entry) bool) {
	var e Entry
	for r.More() {
		e.UserID, e.Figures = event.MemberID(r.Text()), score.ReadFigures(r.Reader)
		if e.Qualified {
			r.Fail()
		}
		if r.Err() != nil || !yield(&e) {
			return
		}
	}
}

// numbered yields entries with their members' numbers, which it looks up in batches.
func numbered(entries iter.Seq[*Entry], members *member.Directory) iter.Seq2[member.Number, score.Figures] {
	return func(yield func(member.Number, score.Figures) bool) {
		var ids []event.MemberID
		var figures []score.Figures
		var found [member.Batch]member.Number
		flush := func() bool {
			members.FindAll(found[:len(ids)], ids)
			for i, f := range figures {
				if !yield(found[i], f) {
					return false
				}
			}
			ids, figures = ids[:0], figures[:0]
			return true
		}
		for e := range entries {
			ids, figures = append(ids, e.UserID), append(figures, e.Figures)
			if len(ids) == member.Batch && !flush() {
				return
			}
		}
		flush()
	}
}

// Decode reads the ranking of the period that a record describes. members must be
// a snapshot that has reached the revision's position.
func (v Revision) Decode(record Record, members *member.Directory) (*LeaderboardRanking, error) {
	stored, given := readRevision(v.Data), new(score.Given)
	r := &LeaderboardRanking{
		Period: record.Period, IsTeam: stored.isTeam, scorer: given, rankedOnly: stored.format == 1,
		roster: Roster{Names: new(members.Names), Hidden: new(member.Column[bool])},
		asOf:   member.AsOf{Before: record.Period.End, FirstBefore: stored.firstBefore, Position: member.Latest.Position}, treeAt: v.Position,
	}
	if record.Status == board.Finalized {
		r.asOf.Position = v.Position // until then, regions follow late profiles
	}
	if stored.hasTeams {
		r.scorer = &score.StoredTeams{Given: given, CountOwn: stored.countOwn}
	}
	set := func(m member.Number, f score.Figures) bool {
		if m == 0 || given.Figures(m) != (score.Figures{}) {
			stored.Fail()
			return false
		}
		given.Set(m, f)
		return true
	}
	r.all = index.NewTable(stored.Ordering, r.roster.Names, func(yield func(index.Key) bool) {
		for m, f := range numbered(stored.ranked, members) {
			if !set(m, f) || !yield(r.key(stored.Ordering, m, f)) {
				return
			}
		}
	})
	top, previousRanks := r.Top(nil), stored.previousRanks()
	for place := range top {
		top[place].PreviousRank = previousRanks[place]
	}
	numbered(stored.unranked, members)(set)
	v.Data = nil
	r.Stored = Stored{Record: record, Top: top, Revision: v}
	return r, stored.Err()
}

// Excerpt is what a Revision says of one member.
type Excerpt struct {
	Entry
	IsTeam bool
	// Count is the number of members ranked.
	Count int
	// ToNext is the gap to the nearest better score, or 0 when there is none.
	ToNext event.Gap
	// LacksFigures says that the member may have team figures that are not stored.
	LacksFigures bool

	ordering index.Ordering
	// better and noWorse count members by their scores beside this one.
	better, noWorse int
}

// Excerpt passes over a revision for one member, which costs a small part of Decode.
func (v Revision) Excerpt(user event.MemberID) (Excerpt, error) {
	stored := readRevision(v.Data)
	x := Excerpt{IsTeam: stored.isTeam, Count: stored.count, ordering: stored.Ordering}
	var previous event.Amount
	var gap event.Gap
	better := 0
	for e := range stored.ranked {
		if e.Position > 1 && e.Score != previous {
			gap, better = e.Score.GapTo(previous), e.Position-1
		}
		previous = e.Score
		if e.UserID == user {
			x.Entry, x.ToNext, x.better = *e, gap, better
		}
		if x.Position > 0 && e.Score == x.Score {
			x.noWorse = e.Position
		} else if x.Position > TopSize {
			break
		}
	}
	switch {
	case x.Position > TopSize:
	case x.Position > 0:
		x.PreviousRank = stored.previousRanks()[x.Position-1]
	default:
		stored.previousRanks()
		x.LacksFigures = stored.isTeam && stored.format == 1
		for e := range stored.unranked {
			if e.UserID == user {
				x.Figures = e.Figures
			}
		}
	}
	x.UserID = user // not a part of the decompressed data, which it would keep in memory
	return x, stored.Err()
}

// HasUnranked reports whether r knows the figures of its unranked members.
func (r *LeaderboardRanking) HasUnranked() bool { return !r.rankedOnly }

// WithTiesAsIn returns r with the members of each score in the order that ids has
// them, ahead of any that it lacks. It is for a ranking under earliest ties.
func (r *LeaderboardRanking) WithTiesAsIn(ids []event.MemberID) *LeaderboardRanking {
	times := make(map[event.MemberID]event.Instant, len(ids))
	for i, id := range ids {
		times[id] = event.Instant(i - len(ids))
	}
	given := new(score.Given)
	for m := range r.Members() {
		f := r.Figures(m)
		f.At = times[r.roster.Names.ID(m)]
		given.Set(m, f)
	}
	w := Writer{LeaderboardRanking: r.with(r.roster, given, nil)}
	w.rank(r.all.Ordering, &score.Changes{})
	w.fingerprint = r.fingerprint
	return w.LeaderboardRanking
}
