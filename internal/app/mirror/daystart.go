package mirror

import (
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// dayStart is a published period as it stood when a day began. It holds an order and
// not ranks, so that a late event changes one row and not those of all who are passed.
// Tomorrow's is published before midnight, so that readers need not wait for it.
type dayStart struct {
	Day board.Period
	// Ranks has each rankKey of that moment, which takes as many places as it pushes the
	// next rank down. It has no name if nobody was ranked.
	Ranks order
	// Rows holds each entrant's key in Ranks under earliest ties, where no two have the same.
	Rows RowSet
}

// label names the day in a page's entries, which may hold keys for two days.
func (d *dayStart) label() int64 { return d.Day.Start.Time().Unix() / 3600 }

// planDayStart reports whether it writes the day's start anew, so that any entry's key in it may differ.
func (p *publication) planDayStart(of projection.DayStart, next *published, name string, changed *ranking.Changed) (anew bool) {
	d, r := &dayStart{Day: of.Day}, of.Ranking
	next.DayStarts = append(next.DayStarts, d)
	if r == nil || r.Count() == 0 {
		return false
	}
	name += ":start:" + of.Day.Key
	if changed == nil {
		changed = p.startAnew(name)
	}
	if next.Ordering.Ties != board.Earliest {
		p.planMarks(r, next, &d.Ranks, name, changed)
		return d.Ranks.Pages.Version == 0
	}
	lines := entrantsToWrite(p, &d.Rows, &d.Ranks, name, next.lifetime(), changed.Members.Members(), r.RankedLines)
	p.updates = append(p.updates, update{&d.Rows, &d.Ranks, len(lines), func(i int) plannedRow {
		key, e := r.Line(lines[i])
		row := plannedRow{id: rowID(&next.Heading, key, string(e.UserID))}
		if e.Qualified {
			row.inOrder = item{key: orderKey(key, entryKey(next.Ordering, &e)), count: 1}
		}
		return row
	}})
	return d.Ranks.Pages.Version == 0
}

// writeDayStartKeys adds to a page's entry the rankKey that it had in its ranking at each day's start.
func (b *published) writeDayStartKeys(w *pack.Writer, days []projection.DayStart, key string, e *ranking.Entry) {
	for i, day := range days {
		if b.DayStarts[i].Ranks.Pages.Name == "" {
			continue
		}
		if l := day.Ranking.SameLine(key, e); l != 0 {
			if keyThen, then := day.Ranking.Line(l); then.Qualified && keyThen == key {
				w.Int(b.DayStarts[i].label())
				w.Text(b.rankKey(entryKey(b.Ordering, &then)))
			}
		}
	}
}

// lacksDayStart reports whether a state has one that is not published.
func (m *manifest) lacksDayStart(state *projection.Snapshot, now event.Instant) bool {
	for _, plan := range state.Plans() {
		b := m.Boards[plan.Slug]
		if b == nil || b.Heading.Period.Status != board.Open {
			continue
		}
		for _, d := range state.DayStarts(projection.Target{Plan: plan, Period: b.Heading.Period.Period}, now) {
			if b.dayStartAt(max(d.Day.Start, now)) == nil {
				return true
			}
		}
	}
	return false
}

// dayStartAt returns nil for a day whose start has not been published.
func (b *published) dayStartAt(now event.Instant) *dayStart {
	i := slices.IndexFunc(b.DayStarts, func(d *dayStart) bool { return d.Day.Contains(now) })
	if i < 0 {
		return nil
	}
	return b.DayStarts[i]
}

// dayStartRank takes today's start, or nil, and what writeDayStartKeys wrote.
func (v *view) dayStartRank(b *published, today *dayStart, keys *pack.Reader) query.DayStartRank {
	for today != nil && today.Ranks.Root != 0 && keys.More() {
		label, key := keys.Int(), keys.Text()
		if label == today.label() {
			return query.DayStartRank{Known: true, Rank: 1 + v.count(b, &today.Ranks, key)}
		}
	}
	return query.DayStartRank{Known: today != nil}
}

// setDayStarts gives a window of a list the ranks of the entries from a place on. Its
// virtual accounts have none.
func setDayStarts(list *query.List, d ranking.Display, w ranking.Window, from int, known bool, ranks []query.DayStartRank) {
	for i := range list.Entries {
		list.Entries[i].DayStart.Known = known
	}
	for i, rank := range ranks {
		if position := d.Position(from + i); position != 0 {
			list.Entries[position-1-w.From].DayStart = rank
		}
	}
}
