package mirror

import (
	"context"
	"errors"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// Boards describes the boards that are open to an audience, in their current periods.
func (r *Reader) Boards(ctx context.Context, a board.Audience) (summaries []query.Summary, err error) {
	err = r.consistently(ctx, func(v *view) error {
		boards, err := v.boards(query.Target{Audience: a}, v.now)
		rules, _ := v.open(query.Target{Audience: a})
		summaries = nil
		for i, b := range boards {
			summaries = append(summaries, query.Summary{Heading: b.Heading, Rules: rules[i].Rules})
		}
		return err
	})
	if errors.Is(err, query.ErrNoCopy) {
		return r.storedBoards(ctx, a)
	}
	return summaries, err
}

// List returns a range of the top of a board.
func (r *Reader) List(ctx context.Context, q query.ListQuery) (list query.List, err error) {
	if q.Part.Of != nil || !q.At.IsZero() {
		return list, query.ErrNotOnReader
	}
	err = r.consistently(ctx, func(v *view) error {
		page, err := q.OpenTopPage(v.Config, v.refs)
		if err != nil {
			return err
		}
		boards, err := v.boards(q.Target, v.now)
		if err == nil {
			err = q.FitsKeys(boards[0].Heading.Layout, q.User != "")
		}
		if err != nil {
			return err
		}
		key, err := v.keyToList(ctx, boards[0], q)
		if err != nil {
			return err
		}
		var near keyRange
		err = v.resolve(ctx, func() {
			b := v.under(boards[0], key)
			near = v.keyRange(b, 0, page.Reach()+len(b.Omitted))
		})
		if err != nil {
			return err
		}
		d := near.display(v.catalog, q.WithVirtual)
		window, err := near.window(page, d)
		if err == nil {
			list, err = v.list(ctx, near, d, window, query.Viewer{ID: q.User})
			page.SetNextCursor(&list, window)
		}
		return err
	})
	if errors.Is(err, query.ErrNoCopy) {
		return r.storedList(ctx, q)
	}
	return list, err
}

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

// display is exact within the range: an account that belongs beyond either end
// is put at that end, which moves no one inside it.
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

// MyRank returns the caller's standings.
func (r *Reader) MyRank(ctx context.Context, q query.RankQuery) (standings []query.Standing, err error) {
	err = r.asMember(ctx, q, func(v *view, owns []own) error {
		standings = make([]query.Standing, len(owns))
		return v.resolve(ctx, func() {
			for i := range owns {
				v.setStanding(&standings[i], &owns[i], q)
			}
		})
	})
	return standings, err
}

func (v *view) setStanding(standing *query.Standing, o *own, q query.RankQuery) {
	presenter := query.Presenter{Viewer: query.Viewer{ID: q.User}, Refs: v.refs}
	if !o.entry.Qualified {
		v.attachCard(o.published, &o.entry)
		*standing = presenter.Standing(o.Heading, &o.entry, 0, 0)
		standing.DayStart.Known = o.dayStartAt(v.now) != nil
		return
	}
	key := entryKey(o.Ordering, &o.entry)
	place, better := v.count(o.published, &o.Entries, key), v.count(o.published, &o.Entries, key[:scoreBytes])
	s, next := v.keyRange(o.published, place, place+1), v.keyRange(o.published, better-1, better)
	entries, atDayStart := v.entries(s, place, place+1)
	if entries == nil {
		return
	}
	entry, toNext := &entries[0], event.Gap(0)
	if len(next.keys) > 0 && !entry.Score.IsNone() {
		toNext = entry.Score.GapTo(scoreIn(o.Ordering, next.keys[0]))
	}
	entry.Likes = o.entry.Likes
	*standing = presenter.Standing(o.Heading, entry, s.display(v.catalog, q.WithVirtual).Position(place), toNext)
	standing.DayStart = atDayStart[0]
}

// Around returns the caller's neighbours.
func (r *Reader) Around(ctx context.Context, q query.AroundQuery) (list query.List, err error) {
	err = r.asMember(ctx, q.RankQuery, func(v *view, owns []own) error {
		b, entry := owns[0].published, &owns[0].entry
		if b.League != nil {
			b.Heading.OwnTier = "" // a list's entries have their cohort's
		}
		list = query.List{Heading: b.Heading}
		if !entry.Qualified {
			return nil
		}
		key, reach := entryKey(b.Ordering, entry), q.Radius+1+len(b.Omitted)
		var place int
		var near keyRange
		err := v.resolve(ctx, func() {
			place = v.count(b, &b.Entries, key)
			// At an end of the board the window reaches further the other way.
			near = v.keyRange(b, min(place-reach, b.Heading.Total-2*reach), max(place+1+reach, 2*reach))
		})
		if err != nil {
			return err
		}
		d := near.display(v.catalog, q.WithVirtual)
		if position := d.Position(place); position != 0 {
			list, err = v.list(ctx, near, d, d.Around(position, q.Radius), query.Viewer{ID: q.User})
		}
		return err
	})
	return list, err
}
