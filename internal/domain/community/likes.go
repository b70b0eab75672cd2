package community

import (
	"maps"
	"slices"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Like is who liked someone, and when.
type Like struct {
	By member.Number
	At event.Instant
}

// Likes holds the likes of every board and period.
type Likes struct{ periods map[likesKey]*PeriodLikes }

type likesKey struct {
	board  board.Slug
	period string
}

// PeriodLikes holds one period's likes. A nil PeriodLikes has none.
type PeriodLikes struct {
	received map[member.Number][]Like
	pairs    map[[2]member.Number]bool
}

// In returns a period's likes.
func (l *Likes) In(slug board.Slug, period string) *PeriodLikes {
	return l.periods[likesKey{slug, period}]
}

// Of returns the likes that m has received, oldest first.
func (p *PeriodLikes) Of(m member.Number) []Like {
	if p == nil {
		return nil
	}
	return p.received[m]
}

// Has reports whether by likes m.
func (p *PeriodLikes) Has(m, by member.Number) bool {
	return p != nil && p.pairs[[2]member.Number{m, by}]
}

// Counts returns how many likes each member has now.
func (p *PeriodLikes) Counts() map[member.Number]int {
	counts := map[member.Number]int{}
	if p != nil {
		for m, likes := range p.received {
			counts[m] = len(likes)
		}
	}
	return counts
}

func (l *Likes) set(slug board.Slug, period string, m member.Number, like Like, on bool) {
	p := l.In(slug, period)
	if p.Has(m, like.By) == on {
		return
	}
	if p == nil {
		if l.periods == nil {
			l.periods = map[likesKey]*PeriodLikes{}
		}
		p = &PeriodLikes{received: map[member.Number][]Like{}, pairs: map[[2]member.Number]bool{}}
		l.periods[likesKey{board.Slug(strings.Clone(string(slug))), strings.Clone(period)}] = p
	}
	pair := [2]member.Number{m, like.By}
	if on {
		p.pairs[pair], p.received[m] = true, append(p.received[m], like)
		return
	}
	delete(p.pairs, pair)
	p.received[m] = slices.DeleteFunc(p.received[m], func(l Like) bool { return l.By == like.By })
}

func (l *Likes) forget(slug board.Slug) {
	maps.DeleteFunc(l.periods, func(key likesKey, _ *PeriodLikes) bool { return key.board == slug })
}
