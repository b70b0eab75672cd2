package ranking

import (
	"math"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// Writer is the only way to change a LeaderboardRanking. It builds one in bulk
// (Add, then Rank) and keeps it up to date by Apply. Both use the same scorer, so
// they cannot disagree about the formula.
type Writer struct {
	*LeaderboardRanking
	// contributors writes the contributions of a board of groups or tags.
	contributors *Writer
	trackers     []tracker
	versions     versions
	span         board.Period
	// prefetched is a buffer.
	prefetched []member.Number
}

// NewWriter starts a period with no scores. It cannot be read before Rank.
func (p *Plan) NewWriter(period board.Period, roster Roster) *Writer {
	w := &Writer{LeaderboardRanking: newRanking(p.Layout, period, roster), span: period}
	w.Plan, w.IsTeam, w.asOf = p, p.columns[0].formula.HasTeamFigures, p.AsOf(period)
	newScorer := func() score.Scorer { return p.newScorer(period) }
	if w.pairs != nil && slices.ContainsFunc(p.columns, column.FollowsTree) {
		w.scorer = newPerKey(w.pairs, newScorer)
	} else {
		w.scorer = newScorer()
	}
	if w.entrants != nil {
		w.contributors = p.contributionsPlan().NewWriter(period, roster)
		w.contributions = w.contributors.LeaderboardRanking
	}
	w.startCohorts(period)
	return w
}

// Span is the time whose scores w must be given. That is its period, except that a
// league's period which is cut short needs all the scores that filled its cohorts.
func (w *Writer) Span() board.Period { return w.span }

// StopAt says that w will not follow the log past a position.
func (w *Writer) StopAt(position event.Position) {
	w.treeAt, w.credits = position, member.Column[*[]credit]{}
}

// Add counts a new score of the Span in each column that takes it.
func (w *Writer) Add(feed string, e score.Event) { w.AddLogged(feed, e, math.MaxInt64) }

// AddLogged is Add for a score that is read back from the log, at about a position: any
// within the same commit will do.
func (w *Writer) AddLogged(feed string, e score.Event, position event.Position) {
	key, hasKey := tagOf(e.Tags, w.Layout.SplitBy)
	entrant, hasEntrant := tagOf(e.Tags, w.Layout.Entrant)
	if !hasKey || !hasEntrant {
		return
	}
	for i := range w.Plan.columns {
		if w.Plan.Takes(i, feed, e.Tags) {
			e.Column = uint8(i)
			if w.cohorts != nil {
				w.cohorts.Scored(e.Member, e.Count, position)
			}
			if e.At < w.Period.End {
				w.enter(e, key, entrant)
			}
		}
	}
}

// tagOf returns the value of the tag that d names, if any. ok is false if it is missing.
func tagOf(tags event.Tags, d board.Dimension) (value string, ok bool) {
	if d == "" || d.Tag() == "" {
		return "", true
	}
	value = tags.Get(d.Tag())
	return value, value != ""
}

// enter counts a score for its entrant. key and entrant are its tags' values.
func (w *Writer) enter(e score.Event, key, entrant string) {
	if w.entrants != nil {
		w.credit(e, key, entrant)
		return
	}
	e.Member = w.enrolLine(key, e.Member)
	w.count(e)
}

// count adds an event to its line and, once w is ranked, moves that line's entry.
func (w *Writer) count(e score.Event) {
	if w.all == nil {
		w.scorer.Add(e)
		return
	}
	before := w.scorer.Figures(e.Member)
	w.scorer.Add(e)
	w.figuresChanged(e.Member, before, w.scorer.Figures(e.Member))
}

// AddAll adds those of a change's scores that count.
func (w *Writer) AddAll(c *Change) {
	if w.cohorts != nil && len(w.Plan.Feeds) > 1 {
		w.addInLogOrder(c)
		return
	}
	for _, feed := range w.Plan.Feeds {
		for scores := range slices.Chunk(c.Scores[feed], member.Batch) {
			w.prefetchFor(scores)
			for _, e := range scores {
				if w.span.Contains(e.At) {
					w.Add(feed, e)
				}
			}
		}
	}
}

// Rank sorts everything added so far. Whatever w was Lacking must have been refilled.
func (w *Writer) Rank() {
	if w.Lacking() != nil {
		panic("ranking: " + string(w.Plan.Slug) + " lacks scores")
	}
	w.rank(w.Plan.Ordering, &score.Changes{})
}

// unrank drops the index, so that scores can be added without keeping it up.
func (w *Writer) unrank() {
	w.versions.sorts++
	w.all, w.splits, w.fingerprint, w.trackers, w.filed = nil, nil, 0, nil, member.Column[Part]{}
	if w.runs != nil {
		w.runs = new(member.Directory)
	}
	if w.contributors != nil {
		w.contributors.unrank()
	}
}

func (w *Writer) rank(o index.Ordering, changes *score.Changes) {
	w.unrank()
	w.followTiers()
	if w.contributors != nil {
		for _, m := range slices.Collect(w.credits.Members()) {
			w.reviewCredits(m)
		}
		w.refillFromCredits()
		w.contributors.rank(w.contributors.Plan.Ordering, changes)
	}
	w.scorer.Settle(w.community(w.roster), changes, func(line, score.Figures, score.Figures) {})
	var entries tableLoader
	if w.keys == nil {
		entries = tableLoader{make([]index.Key, 0, w.countLines())}
	}
	for l := range w.scorer.Members() {
		if f := w.scorer.Figures(l); w.isRanked(w.entrantOf(l), f) {
			if key, belongs := w.file(l); belongs {
				entries.add(key, w.enrolKey(o, w.entrantOf(l), f))
				w.fingerprint += fingerprint(w.identity(key, w.entrantOf(l)), f)
			}
		}
	}
	w.load(o, entries)
}

// file notes which table a line is put in. On a split board it may belong in none.
func (w *Writer) file(l line) (key Part, belongs bool) {
	if w.keys == nil {
		return 0, true
	}
	key = w.keyFor(l)
	if w.pairs == nil {
		w.filed.Set(l, key)
	}
	return key, key != 0
}

// UseRoster points a ranked w, which has not been split, at another roster of the
// same members.
func (w *Writer) UseRoster(roster Roster) {
	w.roster = roster
	w.all.UseNames(w.names())
	if w.contributors != nil {
		w.contributors.UseRoster(roster)
	}
}

// Snapshot returns the ranking as it is now, without its splits. roster must be a
// snapshot of w's.
func (w *Writer) Snapshot(roster Roster) *LeaderboardRanking {
	s := w.copy()
	s.roster, s.filed, s.credits = roster, w.filed.Snapshot(), w.credits.Snapshot()
	if w.keys != nil {
		s.keys = w.keys.snapshot()
	}
	if w.pairs != nil {
		s.pairs = w.pairs.snapshot()
	}
	if w.cohorts != nil {
		s.cohorts = w.cohorts.Snapshot()
	}
	if w.runs != nil {
		s.runs = new(w.runs.Snapshot())
	}
	if w.entrants != nil {
		s.entrants, s.contributions = new(w.entrants.Snapshot()), w.contributors.Snapshot(roster)
	}
	s.scorer, s.all = w.scorer.Snapshot(), w.all.Snapshot(s.names())
	return s
}
