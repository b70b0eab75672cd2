package mirror

import (
	"iter"
	"maps"
	"math"
	"slices"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/pack"
	"leaderboard/internal/domain/ranking"
)

// planBoard lists the rows to write for a board. changed is nil if any of its entries may differ.
func (p *publication) planBoard(b *query.Current, changes *projection.Changes, changed *ranking.Changed) *published {
	next := &published{Heading: b.Heading, Version: b.Plan.Version, Ordering: b.Ranking.All().Ordering, Baseline: b.Baseline, Omitted: b.Omitted[""], OmittedUnder: b.Omitted}
	layout, name := b.Heading.Layout, Prefix(b.Plan.Slug, b.Heading.Period.Period)
	if layout.IsLeague {
		next.League = b.Plan.LeagueOver(b.Heading.Period.Period)
	}
	// Hiding or erasing a member takes their metadata off rows whose figures stay.
	metadataChanged := b.Ranking.Layout.HasWinners && p.state.MetadataModerated() > p.old.Mark.Position
	old := p.old.Boards[b.Plan.Slug]
	sameRules := old != nil && old.Version == next.Version
	if changed == nil || metadataChanged || !sameRules {
		changed = p.startAnew(name)
	}

	// A page holds its entries' likes, cards and keys at the day's start.
	lines := union(changed.Members.Members(), linesOf(b.Ranking, union(changes.Likes.Members(), changes.Profiles.Members())))
	for _, d := range b.DayStarts {
		var moved *ranking.Changed
		if sameRules {
			moved = changes.Rankings[d.Ranking]
		}
		anew := p.planDayStart(d, next, name, moved)
		if anew {
			delete(p.reusable, name+rowsSuffix)
		} else if moved != nil && d.Ranking != nil {
			lines = union(lines, linesLike(b.Ranking, d.Ranking, moved.Members.Members()))
		}
	}
	p.planEntries(b, next, name, lines)
	if next.Ordering.Ties == board.Dense {
		p.planMarks(b.Ranking, next, &next.Marks, name, changed)
	}
	if layout.IsSplit() || layout.Entrant.Kind() != "" {
		regrouped := union(changes.Groups.Members(), changes.Likes.Members())
		if layout.IsLeague {
			regrouped = union(regrouped, changed.Members.Members())
		}
		p.planPlacements(b, next, name+placementsSuffix, regrouped)
	}
	if kind := layout.Entrant.Kind(); kind != "" {
		p.planGroups(kind, next, name+":groups")
	}
	return next
}

func (p *publication) planEntries(b *query.Current, next *published, name string, changed iter.Seq[member.Number]) {
	r, period := b.Ranking, next.Heading.Period
	likes := p.state.Likes(next.Heading.Board, period.Key)
	lines := entrantsToWrite(p, &next.Rows, &next.Entries, name, next.lifetime(), changed, rankedFirst(r, union(r.Lines(), linesOf(r, likes.Members()))))
	var shown pack.Writer
	p.updates = append(p.updates, update{&next.Rows, &next.Entries, len(lines), func(i int) plannedRow {
		var card event.Card
		key, e := r.Line(lines[i])
		if !e.NotMember {
			// A stored ranking may be older than a member who has since been liked.
			e.UserID, e.Likes, e.Metadata = p.state.ID(e.Member), len(likes.Of(e.Member)), p.state.Metadata(e.Winner)
			card = p.state.Card(e.Member)
			e.Qualified = e.Qualified && (!p.state.IsHidden(e.Member) || period.Status == board.Finalized)
		}
		e.Own, e.Size = 0, 0 // readers do not list teams, and need no row for every planter
		row := plannedRow{id: rowID(&next.Heading, key, string(e.UserID)), details: encodeDetails(&e)}
		if e.Qualified {
			shown.Bytes = shown.Bytes[:0]
			shown.Text(row.details)
			shown.Text(encodeCard(card))
			next.writeDayStartKeys(&shown, b.DayStarts, key, &e)
			row.inOrder = item{orderKey(key, entryKey(next.Ordering, &e)), string(shown.Bytes), 1}
		}
		return row
	}})
}

// planMarks orders the distinct results of r. Each takes one place under dense ties, and
// otherwise one for each entrant who has it, so the places before a result give its rank.
func (p *publication) planMarks(r *ranking.LeaderboardRanking, next *published, o *order, name string, changed *ranking.Changed) {
	marks := rowsToWrite(p, &o.Pages, name+marksSuffix, next.lifetime(), maps.Keys(changed.Marks), r.Marks)
	o.Root = p.roots[o.Pages.Generation]
	p.updates = append(p.updates, update{nil, o, len(marks), func(i int) plannedRow {
		places := r.CountWith(marks[i])
		if next.Ordering.Ties == board.Dense {
			places = min(places, 1)
		}
		key := orderKey(marks[i].Key, scoreKey(next.Ordering, marks[i].Score)+string(marks[i].ThenBy))
		return plannedRow{inOrder: item{key: key, count: places}}
	}})
}

func (p *publication) planPlacements(b *query.Current, next *published, name string, changed iter.Seq[member.Number]) {
	placed := func(yield func(member.Number) bool) {
		for m := member.Number(1); int(m) <= p.state.MemberCount(); m++ {
			if b.PlacementOf(m) != (query.Placement{}) && !yield(m) {
				return
			}
		}
	}
	members := rowsToWrite(p, &next.Placements, name, next.lifetime(), changed, placed)
	p.updates = append(p.updates, update{&next.Placements, nil, len(members), func(i int) plannedRow {
		return plannedRow{id: string(p.state.ID(members[i])), details: encodePlacement(b.PlacementOf(members[i]))}
	}})
}

// planGroups writes every group of a kind again, since any may have been renamed.
func (p *publication) planGroups(kind string, next *published, name string) {
	all, _ := p.state.Groups().Codes(kind, 0, math.MaxInt32)
	codes := rowsToWrite(p, &next.Groups, name, next.lifetime(), slices.Values(all), slices.Values(all))
	p.updates = append(p.updates, update{&next.Groups, nil, len(codes), func(i int) plannedRow {
		return plannedRow{id: codes[i], details: encodeGroup(p.state.Group(kind, codes[i]))}
	}})
}
