package mirror

import (
	"context"
	"errors"
	"sort"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/ranking"
)

// Boards describes the enabled boards in their current periods.
func (r *Reader) Boards(ctx context.Context) (summaries []query.Summary, err error) {
	err = r.consistently(ctx, func(e *edition) error {
		boards, err := e.boards(query.Target{}, event.InstantOf(r.now()))
		rules, _ := e.enabled("")
		for i, b := range boards {
			summaries = append(summaries, query.Summary{Heading: b.Heading, Rules: rules[i].Rules})
		}
		return err
	})
	if errors.Is(err, errNoCopy) {
		return r.storedBoards(ctx)
	}
	return summaries, err
}

// List returns a stretch of the top of a board.
func (r *Reader) List(ctx context.Context, q query.ListQuery) (list query.List, err error) {
	if q.Region.Code != "" {
		return list, query.ErrNotOnReader
	}
	err = r.consistently(ctx, func(e *edition) error {
		boards, err := e.boards(q.Target, event.InstantOf(r.now()))
		if err != nil {
			return err
		}
		b, window, batch := boards[0], q.Window(e.Config), r.copy.NewReadBatch()
		keys := batch.From(b.Entries, "", window.To+len(b.Omitted))
		if err := batch.Send(ctx); err != nil {
			return err
		}
		near := stretch{b, 0, keys()}
		list, err = r.list(ctx, e, near, near.display(e.catalog, q.WithVirtual), window, query.Viewer{})
		return err
	})
	if errors.Is(err, errNoCopy) {
		return r.storedList(ctx, q)
	}
	return list, err
}

// stretch is consecutive keys of a board, from a place on.
type stretch struct {
	*published
	from int
	keys []string
}

// display is exact within the stretch: an account that belongs beyond either end
// is put at that end, which moves no one inside it.
func (s stretch) display(c *catalog, withVirtual bool) ranking.Display {
	if s.Heading.Period.Status != board.Open || !withVirtual {
		return ranking.Without(s.Heading.Total, s.Omitted)
	}
	return ranking.WithGuests(s.Heading.Total, s.Ordering, query.Region{}.Guests(c.Guests[s.Heading.Board]), func(score event.Amount) int {
		limit := scoreKey(s.Ordering, score)
		return s.from + sort.Search(len(s.keys), func(i int) bool { return s.keys[i][:scoreBytes] > limit })
	})
}

// askRank asks for the rank of a key.
func (b *published) askRank(batch ReadBatch, key string) func() int {
	rowSet := b.Entries
	if b.Ordering.Ties != board.Earliest {
		key = key[:scoreBytes]
	}
	if b.Ordering.Ties == board.Dense {
		rowSet = b.Scores
	}
	better := batch.Count(rowSet, key)
	return func() int { return better() + 1 }
}

func (b *published) entry(c *catalog, id event.MemberID, d details, card event.Card, rank int, viewer query.Viewer) query.Entry {
	return query.Entry{
		Identity: viewer.Sees(id, card, c.refs), Figures: d.Figures, Likes: d.likes,
		Rank: rank, PreviousRank: b.Baseline.PreviousRank(id, rank),
	}
}

// list fetches the members of a window that lies within a stretch.
func (r *Reader) list(ctx context.Context, e *edition, s stretch, d ranking.Display, w ranking.Window, viewer query.Viewer) (query.List, error) {
	page := query.NewPage(d, w, e.refs)
	from, to := d.Places(w)
	to = min(to, s.from+len(s.keys))
	if from >= to {
		return query.List{Heading: s.Heading, Entries: page.Entries}, nil
	}
	keys, batch := s.keys[from-s.from:to-s.from], r.copy.NewReadBatch()
	firstRank, answers := s.askRank(batch, keys[0]), make([][2]func() string, len(keys))
	for i, key := range keys {
		answers[i] = [2]func() string{batch.Details(s.Entries, key[idOffset:]), batch.Details(e.Profiles, key[idOffset:])}
	}
	if err := batch.Send(ctx); err != nil {
		return query.List{}, err
	}
	rank := firstRank()
	for i, key := range keys {
		if i > 0 {
			rank = s.Ordering.RankAfter(rank, from+i, key[:scoreBytes] == keys[i-1][:scoreBytes])
		}
		page.Put(from+i, s.entry(e.catalog, event.MemberID(key[idOffset:]), decodeDetails(answers[i][0]()), decodeCard(answers[i][1]()), rank, viewer))
	}
	return query.List{Heading: s.Heading, Entries: page.Entries}, nil
}

// asMember runs read with the caller's card, and their details on each board asked for.
func (r *Reader) asMember(ctx context.Context, q query.RankQuery, read func(e *edition, card event.Card, boards []*published, own []details) error) error {
	if q.Regional {
		return query.ErrNotOnReader
	}
	return r.consistently(ctx, func(e *edition) error {
		boards, err := e.boards(q.Target, event.InstantOf(r.now()))
		if err != nil {
			return err
		}
		batch, answers := r.copy.NewReadBatch(), make([]func() string, len(boards))
		card := batch.Details(e.Profiles, string(q.User))
		for i, b := range boards {
			answers[i] = batch.Details(b.Entries, string(q.User))
		}
		if err := batch.Send(ctx); err != nil {
			return err
		}
		own := make([]details, len(boards))
		for i := range own {
			own[i] = decodeDetails(answers[i]())
		}
		return read(e, decodeCard(card()), boards, own)
	})
}

// MyRank returns the caller's standings.
func (r *Reader) MyRank(ctx context.Context, q query.RankQuery) (standings []query.Standing, err error) {
	viewer := query.Viewer{ID: q.User}
	err = r.asMember(ctx, q, func(e *edition, card event.Card, boards []*published, own []details) error {
		standings = make([]query.Standing, len(boards))
		batch, finish := r.copy.NewReadBatch(), []func(){}
		for i, b := range boards {
			standing, d := &standings[i], own[i]
			standing.Heading, standing.Identity, standing.Likes = b.Heading, viewer.Sees(q.User, card, e.refs), d.likes
			standing.Figures = d.Figures
			if !d.Qualified {
				continue
			}
			key := entryKey(b.Ordering, q.User, d.Figures)
			place, rank, next := batch.Count(b.Entries, key), b.askRank(batch, key), batch.Below(b.Entries, key[:scoreBytes], 1)
			finish = append(finish, func() {
				position := stretch{b, place(), []string{key}}.display(e.catalog, q.WithVirtual).Position(place())
				if position == 0 {
					return
				}
				standing.Entry = b.entry(e.catalog, q.User, d, card, rank(), viewer)
				standing.Position = position
				for _, better := range next() {
					standing.ToNext = d.Score.GapTo(scoreIn(b.Ordering, better))
				}
			})
		}
		if err := batch.Send(ctx); err != nil {
			return err
		}
		for _, step := range finish {
			step()
		}
		return nil
	})
	return standings, err
}

// Around returns the caller's neighbours.
func (r *Reader) Around(ctx context.Context, q query.AroundQuery) (list query.List, err error) {
	err = r.asMember(ctx, q.RankQuery, func(e *edition, _ event.Card, boards []*published, own []details) (err error) {
		b := boards[0]
		if list = (query.List{Heading: b.Heading}); !own[0].Qualified {
			return nil
		}
		// At an end of the board the window reaches twice as far the other way.
		key, reach, batch := entryKey(b.Ordering, q.User, own[0].Figures), 2*q.Radius+2+len(b.Omitted), r.copy.NewReadBatch()
		place, above, below := batch.Count(b.Entries, key), batch.Below(b.Entries, key, reach), batch.From(b.Entries, key, reach)
		if err := batch.Send(ctx); err != nil {
			return err
		}
		better := above()
		near := stretch{b, place() - len(better), append(better, below()...)}
		d := near.display(e.catalog, q.WithVirtual)
		if position := d.Position(place()); position != 0 {
			list, err = r.list(ctx, e, near, d, d.Around(position, q.Radius), query.Viewer{ID: q.User})
		}
		return err
	})
	return list, err
}
