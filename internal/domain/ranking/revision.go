package ranking

import (
	"slices"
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
	// Upload is set once Repository.Upload has stored the data.
	Upload int64
}

// revisionFormat is the first number of a Revision's data. The ordering, what is needed
// to list teams, the layout and any contributions follow. Then come the entries, key by
// key on a split board, the previous ranks of the top, and the unranked lines. Those are
// most of a team board, and are compressed apart so that hiding a member need not read them.
// Format 1 has only the ordering, fewer figures in an entry, and no unranked lines.
const revisionFormat = 2

// encode names entrants by id, so the result does not depend on their numbers. It also
// returns r's DetailsFingerprint.
func (r *LeaderboardRanking) encode(top []Entry) (data []byte, details uint64) {
	ranked := pack.InParts(func(w *pack.Writer) {
		revisionHeader{r.all.Ordering, r.IsTeam, r.Plan.FollowsTree() && r.IsTeam, r.asOf.FirstBefore, r.Layout}.write(w)
		if r.contributions != nil {
			data, details = r.contributions.encode(nil)
			details += r.contributions.Fingerprint()
			w.Text(string(data))
		}
		if r.keys != nil {
			w.Count(r.KeyCount())
		}
		for one := range r.Rankings {
			if r.keys != nil {
				w.Text(one.Key)
			}
			one.encodeEntries(w)
		}
		writePreviousRanks(w, top)
	})
	unranked := pack.InParts(func(w *pack.Writer) { details += r.encodeUnranked(w) })
	return pack.WithTail(ranked, nil, unranked), details
}

// encodeUnranked writes the lines that have figures and no rank. It passes over all the
// lines, so it returns their part of the DetailsFingerprint too.
func (r *LeaderboardRanking) encodeUnranked(w *pack.Writer) (details uint64) {
	ids, entrants := r.ids(), make([]member.Number, 0, member.Batch)
	lines := slices.AppendSeq(make([]line, 0, r.countLines()), r.scorer.Members())
	slices.Sort(lines) // neighbours' figures and ids lie together in memory
	for batch := range slices.Chunk(lines, member.Batch) {
		entrants = entrants[:0]
		for _, l := range batch {
			entrants = append(entrants, r.entrantOf(l))
		}
		ids.Prefetch(entrants)
		for i, l := range batch {
			f := r.scorer.Figures(l)
			isListed := r.isListed(l, f)
			details += detailsFingerprint(r.identityOf(l), f, isListed)
			f = asUnranked(f)
			if isListed || f == (score.Figures{}) {
				continue
			}
			if r.pairs != nil {
				w.Text(r.keyOfLine(l))
			}
			writeLine(w, ids.ID(entrants[i]), f, 0)
		}
	}
	return details
}

func (r *LeaderboardRanking) encodeEntries(w *pack.Writer) {
	w.Count(r.all.Len())
	var previous event.Amount
	for batch := range r.Batches() {
		for i := range batch {
			writeLine(w, batch[i].UserID, batch[i].Figures, previous)
			previous = batch[i].Score
		}
	}
}

// writeLine stores a score as the step from the one before, which compresses better.
func writeLine(w *pack.Writer, id event.MemberID, f score.Figures, previous event.Amount) {
	f.Score -= previous
	w.Text(string(id))
	f.Write(w)
	w.Pause()
}

func writePreviousRanks(w *pack.Writer, top []Entry) {
	w.Count(len(top))
	for i := range top {
		w.Uint(uint64(top[i].PreviousRank))
	}
}

// revisionHeader is what a Revision's data begins with, after its format.
type revisionHeader struct {
	index.Ordering
	isTeam bool
	// hasTeams says that the figures hold the size of every team.
	hasTeams    bool
	firstBefore event.Instant
	layout      Layout
}

func (h revisionHeader) write(w *pack.Writer) {
	w.Uint(revisionFormat)
	w.Text(string(h.Order))
	w.Text(string(h.Ties))
	w.Bool(h.isTeam)
	w.Bool(h.hasTeams)
	w.Int(int64(h.firstBefore))
	h.layout.write(w)
}

// rankAfter returns the rank of the entry at a place, from the one above it.
func (h *revisionHeader) rankAfter(above, e *Entry, place int) int {
	return h.RankAfter(above.Rank, place, place > 0 && e.Score == above.Score && e.ThenBy == above.ThenBy)
}

func (l Layout) write(w *pack.Writer) {
	w.Text(string(l.Entrant))
	w.Text(string(l.SplitBy))
	w.Bool(l.IsLeague)
	w.Uint(uint64(l.ThenBy))
	w.Bool(l.HasWinners)
}

func readLayout(r *pack.Reader) Layout {
	return Layout{board.Dimension(strings.Clone(r.Text())), board.Dimension(strings.Clone(r.Text())), r.Bool(), int(r.Uint()), r.Bool()}
}

// revisionReader reads a Revision's parts, in the order in which they are stored.
type revisionReader struct {
	*pack.Reader
	revisionHeader
	format uint64
	// count is that of the entries that ranked yields, or last yielded.
	count int
	// keyCount is that of the keys that keys yields.
	keyCount int
}

func readRevision(data []byte) *revisionReader {
	r := &revisionReader{Reader: pack.NewJoinedReader(data)}
	r.format = r.Uint()
	if r.format < 1 || r.format > revisionFormat {
		r.Fail()
	}
	r.Order, r.Ties = board.Order(strings.Clone(r.Text())), board.Ties(strings.Clone(r.Text()))
	r.isTeam = r.Bool()
	if r.format > 1 {
		r.hasTeams, r.firstBefore, r.layout = r.Bool(), event.Instant(r.Int()), readLayout(r.Reader)
	}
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

// keys yields the key of each ranking, whose entries must then be read. A period that is
// not split has only the empty key. Keys that are out of order are damage.
func (r *revisionReader) keys(yield func(string) bool) {
	r.keyCount = 1
	if !r.layout.IsSplit() {
		yield("")
		return
	}
	r.keyCount = r.Count()
	for i, previous := 0, ""; i < r.keyCount; i++ {
		key := r.Text()
		if key <= previous {
			r.Fail()
			return
		}
		previous = key
		if !yield(key) {
			return
		}
	}
}

// ranked yields the entries of one ranking; the Entry is reused. Any that are out of
// order are damage, since an index built of them would give wrong ranks.
func (r *revisionReader) ranked(yield func(*Entry) bool) {
	var e, previous Entry
	r.count = r.Count()
	for place := range r.count {
		previous.UserID, previous.Figures, previous.Rank = e.UserID, e.Figures, e.Rank
		e.UserID, e.Figures, e.Position = event.MemberID(r.Text()), r.figuresAfter(e.Score), place+1
		inRange := e.Score >= -event.MaxAmount && e.Score <= event.MaxAmount || e.Score == r.None() && e.ThenBy != ""
		if place > 0 && compareEntries(r.Ordering, &previous, &e) >= 0 || !e.Qualified || !inRange || e.At != 0 && r.Ties != board.Earliest {
			r.Fail()
			return
		}
		e.Rank = r.rankAfter(&previous, &e, place)
		if !yield(&e) {
			return
		}
	}
}

func (r *revisionReader) previousRanks() []int {
	ranks := make([]int, maxTopRows)
	for place := range min(r.Count(), maxTopRows) {
		ranks[place] = int(r.Uint())
	}
	return ranks
}

// unranked reads the next unranked line, after its key if it has one.
func (r *revisionReader) unranked() (e Entry) {
	e.UserID, e.Figures = event.MemberID(r.Text()), score.ReadFigures(r.Reader)
	if e.Qualified {
		r.Fail()
	}
	return e
}
