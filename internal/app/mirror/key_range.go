package mirror

import (
	"context"
	"slices"
	"sort"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// keyRange is consecutive keys of a board, from a place on.
type keyRange struct {
	*published
	from int
	keys []string
	// shown holds each key's value in its page.
	shown []string
	// fromRows says that the keys were made from stored rows.
	fromRows bool
}

// display adds the virtual accounts. It is exact within the range: an account that
// belongs beyond either end is put at that end, which moves no one inside it.
func (s keyRange) display(c *catalog, withVirtual bool) ranking.Display {
	if s.Heading.Period.Status != board.Open || !withVirtual || !s.Heading.Layout.IsOneRankingOfMembers() {
		return ranking.Without(s.Heading.Total, s.Omitted)
	}
	return ranking.WithVirtual(s.Heading.Total, s.Ordering, query.Part{}.Accounts(c.Virtual[s.Heading.Board]), s.noWorse)
}

// entries returns those of a range from one place up to another, and their ranks at the day's start.
func (v *view) entries(s keyRange, from, to int) ([]ranking.Entry, []query.DayStartRank) {
	to = min(to, s.from+len(s.keys))
	if from >= to {
		return nil, nil
	}
	keys, entries, atDayStart := s.keys[from-s.from:to-s.from], make([]ranking.Entry, to-from), make([]query.DayStartRank, to-from)
	rank, baseline := v.rank(s.published, keys[0]), s.Baseline[s.Heading.Key]
	today := s.dayStartAt(v.now)
	for i, key := range keys {
		if i > 0 {
			rank = s.Ordering.RankAfter(rank, from+i, s.markIn(key) == s.markIn(keys[i-1]))
		}
		e, shown := &entries[i], pack.NewReader(s.shown[from-s.from+i])
		s.decodeDetails(e, s.idIn(key), shown.Text())
		e.Card, e.Position, e.Rank = decodeCard(shown.Text()), from+i+1, rank
		if e.NotMember {
			v.attachCard(s.published, e)
		}
		baseline.SetPreviousRank(e)
		atDayStart[i] = v.dayStartRank(s.published, today, shown)
	}
	v.setAwards(s.published, entries, keys[0], keys[len(keys)-1])
	return entries, atDayStart
}

// list shows a window that lies within a range.
func (v *view) list(ctx context.Context, s keyRange, d ranking.Display, w ranking.Window, viewer query.Viewer) (query.List, error) {
	from, to := d.Places(w)
	var entries []ranking.Entry
	var atDayStart []query.DayStartRank
	if err := v.resolve(ctx, func() { entries, atDayStart = v.entries(s, from, to) }); err != nil {
		return query.List{}, err
	}
	presenter := query.Presenter{Viewer: viewer, Refs: v.refs}
	list := presenter.List(s.Heading, d, w, entries)
	setDayStarts(&list, d, w, from, s.dayStartAt(v.now) != nil, atDayStart)
	return list, nil
}

// noWorse counts the entries with a score or a better one.
func (s keyRange) noWorse(score event.Amount) int {
	limit := scoreKey(s.Ordering, score)
	return s.from + sort.Search(len(s.keys), func(i int) bool { return s.keys[i][:scoreBytes] > limit })
}

// linesUpTo counts the lines of a displayed list up to the end of a page. s must start
// at the top. It fails with query.ErrNoCopy if stored rows cannot tell.
func (s keyRange) linesUpTo(last query.LastLine, d ranking.Display) (int, error) {
	place, tie := s.noWorse(last.Score), scoreKey(s.Ordering, last.Score)
	if last.Account != 0 {
		return d.After(s.Ordering, place, last.Score, last.Account), nil
	}
	// Stored rows, and so the cursors that come from them, may lack the time that breaks a tie.
	if s.Ordering.Ties == board.Earliest && (s.fromRows || last.At == 0) {
		first, _ := slices.BinarySearch(s.keys, tie)
		if i := slices.IndexFunc(s.keys[first:place], func(key string) bool { return s.idIn(key) == last.ID }); i >= 0 {
			return d.After(s.Ordering, first+i+1, last.Score, 0), nil
		}
		if s.fromRows && first < place {
			return 0, query.ErrNoCopy
		}
	}
	key := entryKey(s.Ordering, &ranking.Entry{UserID: last.ID, Figures: last.Figures})
	return d.After(s.Ordering, sort.Search(len(s.keys), func(i int) bool { return s.keys[i] > key }), last.Score, 0), nil
}

// window returns the part of a displayed top list that a page shows.
func (s keyRange) window(page *query.TopPage, d ranking.Display) (ranking.Window, error) {
	return page.Window(&s.Heading, s.Ordering, func(last query.LastLine) (int, error) { return s.linesUpTo(last, d) })
}
