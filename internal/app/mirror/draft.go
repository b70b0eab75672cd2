package mirror

import (
	"encoding/json"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"leaderboard/internal/app/projection"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking"
)

// maxInPlace is the most rows changed in a row set that readers are using. More
// would keep them waiting, so the row set is written anew beside it.
const maxInPlace = 30_000

// draft is the next manifest and the rows that it needs written.
type draft struct {
	old, next *manifest
	sound     map[string]RowSet
	shards    int
	updates   []update
	err       error
}

// update makes its rows as they are sent, from a compact copy of the view.
type update struct {
	rowSet *RowSet
	count  int
	row    func(i int) Row
}

// take copies what has to be written. It runs while writes are held.
func (d *draft) take(v *projection.View, boards []query.Current) {
	restyled, mark := v.TakeRestyled()
	d.next = &manifest{Mark: mark, Boards: map[board.Slug]*published{}}
	d.next.Catalog, d.err = json.Marshal(catalogOf(v))
	if restyled == nil {
		restyled = new(projection.Restyled)
		clear(d.sound)
	}
	names := v.Members.FreezeNames()
	members := choose(d, &d.next.Profiles, "leaderboard:members", time.Hour, restyled.Profiles.Members(), v.Profiles.Members())
	cards := make([]event.Card, len(members))
	for i, m := range members {
		cards[i] = v.Profiles.Card(m)
	}
	d.updates = append(d.updates, update{&d.next.Profiles, len(members), func(i int) Row {
		return Row{ID: string(names.ID(members[i])), Details: encodeCard(cards[i])}
	}})

	for _, b := range boards {
		next := &published{Heading: b.Heading, Version: b.Board.Version, Ordering: b.All().Ordering, Baseline: b.Baseline, Omitted: b.Omitted}
		d.next.Boards[b.Board.Slug] = next
		touched, name := b.TakeTouched(), Prefix(b.Board.Slug, b.Period)
		if old := d.old.Boards[b.Board.Slug]; touched == nil || old == nil || old.Version != next.Version {
			touched = new(ranking.Touched)
			delete(d.sound, name)
			delete(d.sound, name+":scores")
		}
		d.takeEntries(v, b, next, names, joined(touched.Members.Members(), restyled.Likes.Members()))
		if next.Ordering.Ties == board.Dense {
			d.takeScores(b, next, maps.Keys(touched.Scores))
		}
	}
}

// choose continues a row set with what changed, or else starts it anew with all.
func choose[T member.Number | event.Amount](d *draft, rowSet *RowSet, name string, ttl time.Duration, changed, all iter.Seq[T]) []T {
	old, sound := d.sound[name]
	if few := slices.Collect(changed); sound && len(few) <= maxInPlace {
		*rowSet = old
		return few
	}
	*rowSet = RowSet{Name: name, Generation: rand.Int64(), Shards: d.shards, TTL: ttl}
	return slices.Collect(all)
}

func joined(first, second iter.Seq[member.Number]) iter.Seq[member.Number] {
	var both member.Column[bool]
	return func(yield func(member.Number) bool) {
		for _, members := range [...]iter.Seq[member.Number]{first, second} {
			for m := range members {
				both.Set(m, true)
			}
		}
		both.Members()(yield)
	}
}

func (d *draft) takeEntries(v *projection.View, b query.Current, next *published, names *member.Names, changed iter.Seq[member.Number]) {
	likes := v.Likes.In(b.Board.Slug, b.Period.Key).Counts()
	members := choose(d, &next.Entries, Prefix(b.Board.Slug, b.Period), Lifetime(b.Period), changed, joined(b.Members(), maps.Keys(likes)))
	copied := make([]details, len(members))
	for i, m := range members {
		f := b.Figures(m)
		f.Qualified = f.Qualified && (!v.Hidden.Get(m) || b.Heading.Period.Status == board.Finalized)
		copied[i] = details{f, likes[m]}
	}
	d.updates = append(d.updates, update{&next.Entries, len(members), func(i int) Row {
		id := names.ID(members[i])
		row := Row{ID: string(id), Details: copied[i].encode()}
		if copied[i].Qualified {
			row.Key = entryKey(next.Ordering, id, copied[i].Figures)
		}
		return row
	}})
}

func (d *draft) takeScores(b query.Current, next *published, changed iter.Seq[event.Amount]) {
	t := b.All()
	distinct := func(yield func(event.Amount) bool) {
		for place := 0; place < t.Len() && yield(t.ScoreAt(place)); {
			place = t.NoWorse(t.ScoreAt(place))
		}
	}
	scores := choose(d, &next.Scores, Prefix(b.Board.Slug, b.Period)+":scores", Lifetime(b.Period), changed, distinct)
	rows := make([]Row, len(scores))
	for i, score := range scores {
		if rows[i].ID = score.String(); t.NoWorse(score) > t.Better(score) {
			rows[i].Key = scoreKey(next.Ordering, score)
		}
	}
	d.updates = append(d.updates, update{&next.Scores, len(rows), func(i int) Row { return rows[i] }})
}
