package mirror

import (
	"encoding/json"
	"iter"
	"math/rand/v2"
	"slices"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// maxInPlace is the most rows changed in a row set that readers are using. More
// would keep them waiting, so the row set is written anew beside it.
const maxInPlace = 30_000

// publication is the next manifest and the rows that it needs written.
type publication struct {
	old, next *manifest
	// reusable holds, by name, the row sets that only need their changes written.
	reusable map[string]RowSet
	// roots holds those of the old orders, by the generation of their pages.
	roots   map[int64]pageID
	shards  int
	state   *projection.Snapshot
	updates []update
}

// update changes a row set, an order, or both. It makes its rows from the snapshot, as
// they are sent.
type update struct {
	rowSet *RowSet
	order  *order
	count  int
	row    func(i int) plannedRow
}

type plannedRow struct {
	id, details string
	// inOrder has no key for a row that is not ranked.
	inOrder item
}

func (u update) stored(row plannedRow) Row {
	if u.order == nil {
		return Row{row.id, row.details}
	}
	return Row{row.id, joinOrderedRow(row.inOrder.key, row.details)}
}

// plan lists the rows to write. changed says what differs in a board's ranking
// since it was last published, or nil if anything may.
func (p *publication) plan(boards []query.Current, changes *projection.Changes, changed func(query.Current) *ranking.Changed) (err error) {
	p.next = &manifest{Mark: p.state.Mark, Boards: map[board.Slug]*published{}}
	p.roots = map[int64]pageID{}
	for _, o := range p.old.orders() {
		p.roots[o.Pages.Generation] = o.Root
	}
	members := rowsToWrite(p, &p.next.Profiles, "leaderboard:members", time.Hour, changes.Profiles.Members(), p.state.Profiled())
	p.updates = append(p.updates, update{&p.next.Profiles, nil, len(members), func(i int) plannedRow {
		return plannedRow{id: string(p.state.ID(members[i])), details: encodeCard(p.state.Card(members[i]))}
	}})
	catalog := catalogOf(p.state)
	catalog.Prizes = map[board.Slug]board.Prizes{}
	for _, b := range boards {
		p.next.Boards[b.Plan.Slug], catalog.Prizes[b.Plan.Slug] = p.planBoard(&b, changes, changed(b)), b.Prizes
	}
	p.next.Catalog, err = json.Marshal(catalog)
	return err
}

// These end the names of a ranking's row sets.
const rowsSuffix, pagesSuffix, marksSuffix, placementsSuffix = ":user", ":rankings", ":scores", ":placements"

// startAnew has a ranking's row sets written whole, so no changes need be known.
func (p *publication) startAnew(name string) *ranking.Changed {
	for _, suffix := range []string{rowsSuffix, marksSuffix, placementsSuffix} {
		delete(p.reusable, name+suffix)
	}
	return new(ranking.Changed)
}

// rowsToWrite continues a row set with what changed, or else starts it anew with all.
func rowsToWrite[T member.Number | ranking.Mark | string](p *publication, rowSet *RowSet, name string, ttl time.Duration, changed, all iter.Seq[T]) []T {
	old, reusable := p.reusable[name]
	if few := slices.Collect(changed); reusable && len(few) <= maxInPlace {
		*rowSet = old
		return few
	}
	*rowSet = p.newRowSet(name, ttl)
	return slices.Collect(all)
}

func (p *publication) newRowSet(name string, ttl time.Duration) RowSet {
	return RowSet{Name: name, Generation: rand.Int64(), Shards: p.shards, TTL: ttl}
}

// entrantsToWrite is rowsToWrite for a row set and the order of its rows, which are
// continued or started anew together. A new order is written fastest if all ascends.
func entrantsToWrite(p *publication, rows *RowSet, o *order, name string, ttl time.Duration, changed, all iter.Seq[member.Number]) []member.Number {
	pages, reusable := p.reusable[name+pagesSuffix]
	if !reusable {
		delete(p.reusable, name+rowsSuffix)
	}
	lines := rowsToWrite(p, rows, name+rowsSuffix, ttl, changed, all)
	if rows.Version == 0 {
		pages = p.newRowSet(name+pagesSuffix, ttl)
	}
	o.Pages, o.Root = pages, p.roots[pages.Generation]
	return lines
}
