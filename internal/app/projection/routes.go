package projection

import (
	"slices"
	"sort"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/ranking"
)

// routes holds, by feed, each board's rankings in order of time.
type routes map[string][]*boardRoute

type boardRoute struct {
	slug     board.Slug
	rankings []*ranking.LeaderboardRanking
}

func (t routes) add(b *board.Board, r *ranking.LeaderboardRanking) {
	feed := b.Feed()
	i := slices.IndexFunc(t[feed], func(route *boardRoute) bool { return route.slug == b.Slug })
	if i < 0 {
		i, t[feed] = len(t[feed]), append(t[feed], &boardRoute{slug: b.Slug})
	}
	route := t[feed][i]
	at := sort.Search(len(route.rankings), func(i int) bool { return route.rankings[i].Period.End > r.Period.End })
	route.rankings = slices.Insert(route.rankings, at, r)
}

func (b *boardRoute) add(s ranking.Score) {
	first := sort.Search(len(b.rankings), func(i int) bool { return b.rankings[i].Period.End > s.At })
	for _, r := range b.rankings[first:] {
		if r.Period.Start > s.At {
			break
		}
		r.Add(s)
	}
}
