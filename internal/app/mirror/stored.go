package mirror

import (
	"context"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Without Redis, a reader serves the rows that the latest refresh stored.

func (r *Reader) storedHeading(ctx context.Context, c *catalog, b *board.Board, period board.Period) (query.Heading, error) {
	record, _, err := r.tables.Rankings.Record(ctx, b.Slug, period.Key)
	if err == nil && (record.Version != b.Version || record.Status == board.Open && period.End <= event.InstantOf(r.now())) {
		err = errNoCopy
	}
	heading := query.Heading{
		Board: b.Slug, IsTeam: b.Formula == board.Team, Period: query.PeriodOf(record), Total: record.Count,
		RefreshedAt: record.CalculatedAt, LogPosition: record.Position,
	}
	if record.Status == board.Open {
		heading.RefreshedAt = c.RefreshedAt
	}
	return heading, err
}

func (r *Reader) storedBoards(ctx context.Context) (summaries []query.Summary, err error) {
	c, err := r.storedCatalog(ctx)
	if err != nil {
		return nil, err
	}
	boards, err := c.enabled("")
	for i := 0; err == nil && i < len(boards); i++ {
		summary := query.Summary{Rules: boards[i].Rules}
		summary.Heading, err = r.storedHeading(ctx, c, boards[i], boards[i].PeriodAt(event.InstantOf(r.now())))
		summaries = append(summaries, summary)
	}
	return summaries, err
}

func (r *Reader) storedList(ctx context.Context, q query.ListQuery) (query.List, error) {
	c, err := r.storedCatalog(ctx)
	if err != nil {
		return query.List{}, err
	}
	boards, err := c.enabled(q.Board)
	if err != nil {
		return query.List{}, err
	}
	b := boards[0]
	period, err := checkPeriod(b, q.Period, event.InstantOf(r.now()))
	if err != nil {
		return query.List{}, err
	}
	heading, top, err := r.storedTop(ctx, c, b, period)
	if err != nil {
		return query.List{}, err
	}
	s := stretch{published: &published{Heading: heading, Ordering: ranking.Ordering{Order: b.Order, Ties: b.Ties}, Baseline: ranking.NewBaseline(top)}}
	for _, row := range top {
		s.keys = append(s.keys, scoreKey(s.Ordering, row.Score))
	}
	d, window := s.display(c, q.WithVirtual), q.Window(c.Config)
	page := query.NewPage(d, window, c.refs)
	from, to := d.Places(window)
	for i, row := range top[from:to] {
		page.Put(from+i, s.entry(c, row.UserID, details{row.Figures, row.Likes}, row.Card, row.Rank, query.Viewer{}))
	}
	return query.List{Heading: heading, Entries: page.Entries}, nil
}

// storedTop reads the record on both sides of the rows, to be sure that they go
// together. It serves only an open period: who has been hidden since one ended
// is not in the tables.
func (r *Reader) storedTop(ctx context.Context, c *catalog, b *board.Board, period board.Period) (query.Heading, []ranking.Row, error) {
	heading, err := r.storedHeading(ctx, c, b, period)
	if err != nil {
		return heading, nil, err
	}
	top, err := r.tables.Rankings.Top(ctx, b.Slug, period.Key)
	if err != nil {
		return heading, nil, err
	}
	again, err := r.storedHeading(ctx, c, b, period)
	if err == nil && (again.LogPosition != heading.LogPosition || heading.Period.Status != board.Open || len(top) != min(heading.Total, ranking.TopSize)) {
		err = errNoCopy
	}
	return heading, top, err
}
