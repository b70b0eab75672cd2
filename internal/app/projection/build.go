package projection

import (
	"context"
	"slices"
	"sort"

	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/community"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/ranking/score"
)

// Target names one period of one board.
type Target struct {
	Plan   *ranking.Plan
	Period board.Period
}

// Scanner is the part of the log's port that builds need.
type Scanner interface {
	Scan(ctx context.Context, within store.Range, visit func(store.Chunk) error) error
}

// Build works periods out as of a snapshot, in one pass over the parts of the log
// that concern them. The results are not yet ranked, so that the caller can rank
// and drop them one at a time.
func Build(ctx context.Context, log Scanner, s *Snapshot, targets []Target) (built []*ranking.Writer, err error) {
	for _, target := range targets {
		built = append(built, target.Plan.NewWriter(target.Period, s.Roster()))
	}
	return built, addScores(ctx, log, s, built)
}

// BuildUntil is Build for one period, as far as it had gone at a time.
func BuildUntil(ctx context.Context, log Scanner, s *Snapshot, of Target, until event.Instant) (*ranking.Writer, error) {
	w := of.Plan.NewWriterUntil(of.Period, until, s.Roster())
	return w, addScores(ctx, log, s, []*ranking.Writer{w})
}

// rangeOf returns where in the log some writers' scores lie. Its Last is 0 if they have none.
func rangeOf(s *Snapshot, writers []*ranking.Writer) store.Range {
	var scores community.LogRange
	from, to := board.Forever, board.Always
	for _, w := range writers {
		scores = scores.Join(s.ScoresOf(w.Plan, w.Span()))
		from, to = min(from, w.Span().Start), max(to, w.Span().End)
	}
	return store.Range{First: scores.First, Last: scores.Last, From: from, To: to}
}

func addScores(ctx context.Context, log Scanner, s *Snapshot, writers []*ranking.Writer) error {
	within, byFeed := rangeOf(s, writers), map[string][]*boardPeriods{}
	if within.Last == 0 {
		return nil
	}
	for _, w := range writers {
		w.CombineDaysLater()
		period := &periodBuild{Writer: w}
		for _, feed := range w.Plan.Feeds {
			byFeed[feed] = withPeriod(byFeed[feed], period)
		}
	}
	var ids []event.MemberID
	var members [member.Batch]member.Number
	var pending pendingScores
	err := ScanScores(ctx, log, within, func(scoring []Scoring) error {
		scoring = slices.DeleteFunc(scoring, func(e Scoring) bool { return byFeed[e.Metric] == nil })
		for batch := range slices.Chunk(scoring, member.Batch) {
			ids = ids[:0]
			for _, e := range batch {
				ids = append(ids, e.User)
			}
			s.Directory().FindEnrolled(members[:len(ids)], ids)
			if slices.Contains(members[:len(ids)], 0) {
				return store.ErrDiverged
			}
			pending.take(batch, members[:], byFeed)
			pending.add(batch[0].ChunkEnd)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return refillUnranked(ctx, log, s, writers)
}

// periodBuild is a period that is being built.
type periodBuild struct {
	*ranking.Writer
	// pending holds where its scores are among the pendingScores.
	pending []int
}

// pendingScores hands a batch of scores to the periods that count them, a period at a time.
type pendingScores struct {
	feeds   []string
	scores  []score.Event
	periods []*periodBuild
	members []member.Number
}

// take sorts scores out. members has the number of each one's User.
func (p *pendingScores) take(scoring []Scoring, members []member.Number, byFeed map[string][]*boardPeriods) {
	p.feeds, p.scores, p.periods = p.feeds[:0], p.scores[:0], p.periods[:0]
	for i, e := range scoring {
		p.feeds, p.scores = append(p.feeds, e.Metric), append(p.scores, score.EventOf(e.Event, members[i], e.Count))
		for _, b := range byFeed[e.Metric] {
			for _, period := range (*b)[b.firstEndingAfter(e.At):] {
				if period.Span().Start > e.At {
					break
				}
				if len(period.pending) == 0 {
					p.periods = append(p.periods, period)
				}
				period.pending = append(period.pending, i)
			}
		}
	}
}

// add counts what take was last given, which the log has at about a position.
func (p *pendingScores) add(position event.Position) {
	for _, period := range p.periods {
		p.members = p.members[:0]
		for _, i := range period.pending {
			p.members = append(p.members, p.scores[i].Member)
		}
		period.Prefetch(p.members, p.scores[period.pending[0]].At)
		for _, i := range period.pending {
			period.AddLogged(p.feeds[i], p.scores[i], position)
		}
		period.pending = period.pending[:0]
	}
}

// boardPeriods is one board's periods that are being built, in order of time.
type boardPeriods []*periodBuild

func withPeriod(boards []*boardPeriods, w *periodBuild) []*boardPeriods {
	i := slices.IndexFunc(boards, func(b *boardPeriods) bool { return (*b)[0].Plan.Slug == w.Plan.Slug && b.hasPlaceFor(w.Span()) })
	if i < 0 {
		return append(boards, &boardPeriods{w})
	}
	*boards[i] = slices.Insert(*boards[i], boards[i].firstEndingAfter(w.Span().End), w)
	return boards
}

// hasPlaceFor reports whether starts and ends would both stay in order. After a
// change of window, a later period may start earlier.
func (b boardPeriods) hasPlaceFor(p board.Period) bool {
	i := b.firstEndingAfter(p.End)
	return (i == 0 || b[i-1].Span().Start <= p.Start) && (i == len(b) || p.Start <= b[i].Span().Start)
}

func (b boardPeriods) firstEndingAfter(at event.Instant) int {
	return sort.Search(len(b), func(i int) bool { return b[i].Span().End > at })
}

// Scoring is a score that an entry gives, or takes back when Count is -1.
type Scoring struct {
	*event.Event
	Count int32
	// ChunkEnd is where the log's row that holds the entry ends.
	ChunkEnd event.Position
}

// ScanScores visits the scores in a range of the log, a chunk at a time. The
// slice is reused.
func ScanScores(ctx context.Context, log Scanner, within store.Range, visit func([]Scoring) error) error {
	var events []event.Event
	var scoring []Scoring
	keep := func(e *event.Event, count int32, chunkEnd event.Position) {
		if e != nil && e.Scoring() && e.At >= within.From && e.At < within.To {
			scoring = append(scoring, Scoring{e, count, chunkEnd})
		}
	}
	return log.Scan(ctx, within, func(chunk store.Chunk) (err error) {
		events, err = event.Unpack(events[:0], chunk.Data)
		if err != nil {
			return err
		}
		scoring = scoring[:0]
		for i := range events {
			keep(events[i].Undoes, -1, chunk.End.Position)
			keep(&events[i], 1, chunk.End.Position)
		}
		return visit(scoring)
	})
}
