package mirror

import (
	"context"
	"errors"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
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

// MyRank returns the caller's standings.
func (r *Reader) MyRank(ctx context.Context, q query.RankQuery) (standings []query.Standing, err error) {
	err = r.asMember(ctx, q, func(v *view, callers []callerEntry) error {
		standings = make([]query.Standing, len(callers))
		return v.resolve(ctx, func() {
			for i := range callers {
				v.setStanding(&standings[i], &callers[i], q)
			}
		})
	})
	return standings, err
}

func (v *view) setStanding(standing *query.Standing, o *callerEntry, q query.RankQuery) {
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
	err = r.asMember(ctx, q.RankQuery, func(v *view, callers []callerEntry) error {
		b, entry := callers[0].published, &callers[0].entry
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
