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

// Likes holds the likes of every board and period. Those given by a hidden
// member are kept, but count only once the member is shown again.
type Likes struct {
	periods map[likesKey]*PeriodLikes
	hidden  *member.Column[bool]
}

type likesKey struct {
	board  board.Slug
	period string
}

// PeriodLikes holds one period's likes. A nil PeriodLikes has none.
type PeriodLikes struct {
	received map[member.Number][]Like
	// counted is received without hidden members' likes, for those who have had any.
	counted map[member.Number][]Like
	// given lists whom each member likes.
	given map[member.Number][]member.Number
	pairs map[[2]member.Number]bool
}

// In returns a period's likes.
func (l *Likes) In(slug board.Slug, period string) *PeriodLikes {
	return l.periods[likesKey{slug, period}]
}

// Of returns the likes that count for m, oldest first.
func (p *PeriodLikes) Of(m member.Number) []Like {
	if p == nil {
		return nil
	}
	if counted, differs := p.counted[m]; differs {
		return counted
	}
	return p.received[m]
}

// Has reports whether by likes m, even if that does not count.
func (p *PeriodLikes) Has(m, by member.Number) bool {
	return p != nil && p.pairs[[2]member.Number{m, by}]
}

// Counts returns how many likes each member has now.
func (p *PeriodLikes) Counts() map[member.Number]int {
	counts := map[member.Number]int{}
	if p != nil {
		for m := range p.received {
			counts[m] = len(p.Of(m))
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
		p = &PeriodLikes{
			received: map[member.Number][]Like{}, counted: map[member.Number][]Like{},
			given: map[member.Number][]member.Number{}, pairs: map[[2]member.Number]bool{},
		}
		l.periods[likesKey{board.Slug(strings.Clone(string(slug))), strings.Clone(period)}] = p
	}
	pair := [2]member.Number{m, like.By}
	counted, differs := p.counted[m]
	if on {
		p.pairs[pair], p.received[m], p.given[like.By] = true, append(p.received[m], like), append(p.given[like.By], m)
	} else {
		delete(p.pairs, pair)
		p.received[m] = slices.DeleteFunc(p.received[m], func(l Like) bool { return l.By == like.By })
		p.given[like.By] = slices.DeleteFunc(p.given[like.By], func(liked member.Number) bool { return liked == m })
	}
	switch hidden := l.hidden.Get(like.By); {
	case hidden && !differs, differs && !on:
		p.recount(m, l.hidden)
	case differs && !hidden:
		p.counted[m] = append(counted, like)
	}
}

// recountGivenBy follows a member's being hidden or shown, and returns those
// whom they like.
func (l *Likes) recountGivenBy(by member.Number) (liked []member.Number) {
	for _, p := range l.periods {
		for _, m := range p.given[by] {
			p.recount(m, l.hidden)
		}
		liked = append(liked, p.given[by]...)
	}
	return liked
}

func (p *PeriodLikes) recount(m member.Number, hidden *member.Column[bool]) {
	p.counted[m] = slices.DeleteFunc(slices.Clone(p.received[m]), func(l Like) bool { return hidden.Get(l.By) })
}

func (l *Likes) forget(slug board.Slug) {
	maps.DeleteFunc(l.periods, func(key likesKey, _ *PeriodLikes) bool { return key.board == slug })
}
