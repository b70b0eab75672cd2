package query

import (
	"strconv"

	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
	"leaderboard/internal/domain/virtual"
)

// Page is a window of a list, with its virtual accounts in place and room for
// its members.
type Page struct {
	Entries []Entry
	display ranking.Display
	from    int
}

// NewPage lays a window out.
func NewPage(d ranking.Display, w ranking.Window, refs member.Refs) Page {
	p := Page{Entries: make([]Entry, max(0, min(w.To, d.Len())-w.From)), display: d, from: w.From}
	d.EachGuest(w, func(a *virtual.VirtualAccount, position int) {
		// No member id holds a control character, so this ref is no member's.
		ref := refs.Seal("\x01" + strconv.FormatInt(int64(a.ID), 10))
		_, card := member.Mask("", a.Card())
		p.Entries[position-1-w.From] = Entry{
			Identity: Identity{Ref: ref, Nickname: card.Nickname, Avatar: card.Avatar},
			Figures:  ranking.Figures{Score: a.CurrentScore, Total: a.CurrentScore}, Position: position, Virtual: true,
		}
	})
	return p
}

// Put shows the member at a place of the table, unless the display leaves it out.
func (p Page) Put(place int, e Entry) {
	if e.Position = p.display.Position(place); e.Position != 0 {
		p.Entries[e.Position-1-p.from] = e
	}
}
