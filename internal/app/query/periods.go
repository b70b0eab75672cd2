package query

import (
	"context"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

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
func (s *Service) RankHistory(ctx context.Context, slug board.Slug, id event.MemberID, limit int) ([]Standing, error) {
	records, _, err := s.Periods(ctx, slug, Viewer{Trusted: true}, store.Page{Limit: limit})
	if err != nil {
		return nil, err
	}
	history := make([]Standing, len(records))
	reads, ctx := supervise.WithContext(ctx)
	reads.SetLimit(projection.MaxLoading)
	for i, record := range records {
		reads.Go(func() (err error) {
			history[i], err = s.pastStanding(ctx, Target{slug, record.Period.Key}, id)
			return err
		})
	}
	return history, reads.Wait()
}

// pastStanding looks a member up in a stored period without loading it, since a
// dozen large periods would push every other out of memory.
func (s *Service) pastStanding(ctx context.Context, target Target, id event.MemberID) (Standing, error) {
	v, err := s.projector.View()
	if err != nil {
		return Standing{}, err
	}
	b, err := v.CurrentBoard(target.Board)
	if err != nil {
		return Standing{}, err
	}
	o, err := s.history.locate(ctx, v, b, reading{Target: target}, event.InstantOf(s.now()))
	if err == nil && o.LeaderboardRanking == nil && o.key.Form == projection.AsStored {
		standing, lacksFigures, err := s.history.excerpt(ctx, o, id)
		if err == nil && lacksFigures {
			err = s.completeFigures(ctx, &standing, id)
		}
		return standing, err
	}
	_, standings, err := s.Users(ctx, RankQuery{Target: target}, []event.MemberID{id})
	if err != nil {
		return Standing{}, err
	}
	return standings[0], nil
}

func (h *History) excerpt(ctx context.Context, o origin, id event.MemberID) (standing Standing, lacksFigures bool, err error) {
	h.observe(false)
	var e ranking.Excerpt
	err = o.view.Past.InTurn(ctx, func() error {
		revision, err := h.revisions.Load(ctx, o.record)
		if err == nil {
			e, err = ranking.ExcerptOf(revision.Data, id)
		}
		return err
	})
	o.view.Read(func() {
		m := o.view.Members.Find(id)
		standing = Standing{Heading: o.headingOf(e.IsTeam, e.Count), ToNext: e.ToNext, Entry: Entry{
			Identity: Viewer{Trusted: true}.Sees(id, o.view.Profiles.Card(m), o.view.Shelf.Refs), Figures: e.Figures,
			Position: e.Position, Rank: e.Rank, PreviousRank: e.PreviousRank, Likes: len(o.likes().Of(m)),
		}}
	})
	return standing, e.LacksFigures, err
}
