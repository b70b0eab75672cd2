package query

import (
	"context"

	"leaderboard/internal/app/project"
	"leaderboard/internal/app/store"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Boards describes the enabled boards in their current periods.
func (s *Service) Boards(ctx context.Context) (summaries []Summary, err error) {
	err = s.read(ctx, reading{}, func(_ *project.View, sheets []sheet) error {
		for i := range sheets {
			summaries = append(summaries, Summary{sheets[i].heading(sheets[i].All()), sheets[i].board.Rules})
		}
		return nil
	})
	return summaries, err
}

// List returns a stretch of the top of a board, as the public sees it.
func (s *Service) List(ctx context.Context, q ListQuery) (list List, err error) {
	err = s.readOne(ctx, reading{Target: q.Target}, func(sheet *sheet) error {
		t := sheet.table(q.Region)
		list = sheet.list(t, sheet.display(t, q.Region, q.WithVirtual), q.Window(sheet.view.Shelf.Config), Viewer{})
		return nil
	})
	return list, err
}

// MyRank returns the caller's standings.
func (s *Service) MyRank(ctx context.Context, q RankQuery) ([]Standing, error) {
	return s.standings(ctx, q, Viewer{ID: q.User})
}

// Everywhere returns any member's standings, on disabled boards too.
func (s *Service) Everywhere(ctx context.Context, q RankQuery) ([]Standing, error) {
	return s.standings(ctx, q, Viewer{Trusted: true})
}

func (s *Service) standings(ctx context.Context, q RankQuery, viewer Viewer) (standings []Standing, err error) {
	err = s.read(ctx, reading{Target: q.Target, trusted: viewer.Trusted}, func(_ *project.View, sheets []sheet) error {
		standings = make([]Standing, len(sheets))
		for i := range sheets {
			standings[i] = sheets[i].standing(q, viewer)
		}
		return nil
	})
	return standings, err
}

// Users returns the standings of any members on one board, unmasked.
func (s *Service) Users(ctx context.Context, q RankQuery, ids []event.MemberID) (heading Heading, standings []Standing, err error) {
	err = s.readOne(ctx, reading{Target: q.Target, trusted: true}, func(sheet *sheet) error {
		heading, standings = sheet.heading(sheet.All()), make([]Standing, len(ids))
		for i := range ids {
			q.User = ids[i]
			standings[i] = sheet.standing(q, Viewer{Trusted: true})
		}
		return nil
	})
	return heading, standings, err
}

// Around returns the caller's neighbours, or no one when they are unranked.
func (s *Service) Around(ctx context.Context, q AroundQuery) (list List, err error) {
	err = s.readOne(ctx, reading{Target: q.Target}, func(sheet *sheet) error {
		m := sheet.view.Members.Find(q.User)
		t, region := sheet.tableFor(q.RankQuery, m)
		d, window := sheet.display(t, region, q.WithVirtual), ranking.Window{}
		if e, ranked := sheet.Find(t, m); ranked && d.Position(e.Place) != 0 {
			window = d.Around(d.Position(e.Place), q.Radius)
		}
		list = sheet.list(t, d, window, Viewer{ID: q.User})
		return nil
	})
	return list, err
}

// Periods returns a page of a board's stored periods, newest first, and whether
// there are more.
func (s *Service) Periods(ctx context.Context, slug board.Slug, viewer Viewer, page store.Page) (records []ranking.Record, more bool, err error) {
	b, err := s.Definition(slug)
	if err != nil {
		return nil, false, err
	}
	if !b.Enabled && !viewer.Trusted {
		return nil, false, slug.Disabled()
	}
	records, err = s.tables.Rankings.Records(ctx, slug, page.Offset, page.Limit+1)
	now := event.InstantOf(s.now())
	for i, record := range records {
		if record.Status == board.Open && record.Period.End <= now {
			records[i].Status = board.Closed
		}
	}
	return records[:min(len(records), page.Limit)], len(records) > page.Limit, err
}

// RankHistory returns a member's standings in a board's latest stored periods,
// newest first.
func (s *Service) RankHistory(ctx context.Context, slug board.Slug, id event.MemberID, limit int) (history []Standing, err error) {
	records, _, err := s.Periods(ctx, slug, Viewer{Trusted: true}, store.Page{Limit: limit})
	for i := 0; err == nil && i < len(records); i++ {
		var standings []Standing
		_, standings, err = s.Users(ctx, RankQuery{Target: Target{slug, records[i].Period.Key}}, []event.MemberID{id})
		history = append(history, standings...)
	}
	return history, err
}

// Bucket counts the members whose score lies in a range; To is exclusive.
type Bucket struct {
	From, To event.Amount
	Count    int
}

// Distribution divides a board's scores into ranges that double in width, since
// most members have small scores and a few very large ones.
func (s *Service) Distribution(ctx context.Context, target Target) (heading Heading, buckets []Bucket, err error) {
	err = s.readOne(ctx, reading{Target: target, trusted: true}, func(sheet *sheet) error {
		t := sheet.All()
		if heading = sheet.heading(t); t.Len() == 0 {
			return nil
		}
		first, last := t.ScoreAt(0), t.ScoreAt(t.Len()-1)
		under := func(score event.Amount) int {
			if t.Order == board.Ascending {
				return t.Better(score)
			}
			return t.Len() - t.NoWorse(score)
		}
		for from, high, width := min(first, last), max(first, last), event.One; from <= high; width = min(width, event.MaxAmount/4) * 2 {
			to := from + event.Amount(min(event.Gap(width), from.GapTo(high)+event.Gap(event.One)))
			buckets, from = append(buckets, Bucket{from, to, under(to) - under(from)}), to
		}
		return nil
	})
	return heading, buckets, err
}

// Definitions returns every board.
func (s *Service) Definitions() ([]*board.Board, error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, err
	}
	return v.CurrentBoards(), nil
}

// Definition returns one board.
func (s *Service) Definition(slug board.Slug) (b *board.Board, err error) {
	v, err := s.projector.View()
	if err == nil {
		err = v.Read(func() (err error) {
			b, err = reading{Target: Target{Board: slug}, trusted: true}.board(v)
			return err
		})
	}
	return b, err
}

// Shelf returns the config and the time of the latest refresh.
func (s *Service) Shelf() (shelf *project.Shelf, err error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, err
	}
	return v.CurrentShelf(), nil
}
