package query

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Boards describes the enabled boards in their current periods.
func (s *Service) Boards(ctx context.Context) (summaries []Summary, err error) {
	err = s.read(ctx, reading{}, func(_ *projection.View, sheets []sheet) error {
		for i := range sheets {
			summaries = append(summaries, Summary{sheets[i].heading(sheets[i].All()), sheets[i].board.Rules})
		}
		return nil
	})
	return summaries, err
}

// List returns a stretch of the top of a board, as the public sees it.
func (s *Service) List(ctx context.Context, q ListQuery) (list List, err error) {
	err = s.readOne(ctx, reading{Target: q.Target, regional: q.Region.Code != "", scope: q.Region.Scope}, func(sheet *sheet) error {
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
	var lacking []int
	err = s.read(ctx, q.reading(viewer.Trusted), func(v *projection.View, sheets []sheet) error {
		standings = make([]Standing, len(sheets))
		for i := range sheets {
			standings[i] = sheets[i].standing(q, viewer)
			if standings[i].Rank == 0 && sheets[i].LacksFiguresOf(v.Members.Find(q.User)) {
				lacking = append(lacking, i)
			}
		}
		return nil
	})
	for j := 0; err == nil && j < len(lacking); j++ {
		err = s.completeFigures(ctx, &standings[lacking[j]], q.User)
	}
	return standings, err
}

// completeFigures works out the team figures of a member who is unranked in a
// revision of format 1, which does not hold them.
func (s *Service) completeFigures(ctx context.Context, standing *Standing, id event.MemberID) error {
	r := reading{Target: Target{standing.Board, standing.Period.Key}, trusted: true, teams: true}
	return s.readOne(ctx, r, func(sheet *sheet) error {
		standing.Figures = sheet.Figures(sheet.view.Members.Find(id))
		return nil
	})
}

// Users returns the standings of any members on one board, unmasked.
func (s *Service) Users(ctx context.Context, q RankQuery, ids []event.MemberID) (heading Heading, standings []Standing, err error) {
	var lacking []int
	err = s.readOne(ctx, q.reading(true), func(sheet *sheet) error {
		heading, standings = sheet.heading(sheet.All()), make([]Standing, len(ids))
		for i := range ids {
			q.User = ids[i]
			standings[i] = sheet.standing(q, Viewer{Trusted: true})
			if sheet.LacksFiguresOf(sheet.view.Members.Find(ids[i])) {
				lacking = append(lacking, i)
			}
		}
		return nil
	})
	for j := 0; err == nil && j < len(lacking); j++ {
		err = s.completeFigures(ctx, &standings[lacking[j]], ids[lacking[j]])
	}
	return heading, standings, err
}

// Around returns the caller's neighbours, or no one when they are unranked.
func (s *Service) Around(ctx context.Context, q AroundQuery) (list List, err error) {
	err = s.readOne(ctx, q.reading(false), func(sheet *sheet) error {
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

// Definitions returns every board.
func (s *Service) Definitions() ([]*board.Board, error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, err
	}
	return v.CurrentBoards(), nil
}

// Definition returns one board.
func (s *Service) Definition(slug board.Slug) (*board.Board, error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, err
	}
	return v.CurrentBoard(slug)
}

// Shelf returns the config and the time of the latest refresh.
func (s *Service) Shelf() (*projection.Shelf, error) {
	v, err := s.projector.View()
	if err != nil {
		return nil, err
	}
	return v.CurrentShelf(), nil
}
