package ranking

import (
	"cmp"
	"iter"
	"slices"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// decoder builds a ranking from a Revision.
type decoder struct {
	*LeaderboardRanking
	stored  *revisionReader
	members *member.Directory
	// given returns the scorer that holds a line's figures, and the line's number there.
	given func(line) (*score.Given, member.Number)
}

// Decode reads the ranking of the period that a record describes. members must be
// a snapshot that has reached the revision's position.
func (v Revision) Decode(record Record, members *member.Directory) (*LeaderboardRanking, error) {
	d := v.newDecoder(record, members)
	var err error
	if d.entrants != nil {
		d.contributions, err = Revision{Position: v.Position, Data: []byte(d.stored.Text())}.Decode(record, members)
	}
	d.readEntries()
	top, previousRanks := d.Top(nil), d.stored.previousRanks()
	for place := range top {
		top[place].PreviousRank = previousRanks[place]
	}
	d.eachUnranked(func(key string, m member.Number, f score.Figures) { d.set(key, m, f) })
	v.Data = nil
	d.Stored = Stored{Record: record, Top: top, Revision: v}
	return d.LeaderboardRanking, cmp.Or(err, d.stored.Err())
}

func (v Revision) newDecoder(record Record, members *member.Directory) *decoder {
	stored := readRevision(v.Data)
	r := newRanking(stored.layout, record.Period, Roster{Names: new(members.Names), Hidden: new(member.Column[bool])})
	r.asOf, r.treeAt = member.AsOf{Before: record.Period.End, FirstBefore: stored.firstBefore, Position: member.Latest.Position}, v.Position
	if record.Status == board.Finalized {
		r.asOf.Position = v.Position // until then, regions follow late profiles
	}
	r.IsTeam, r.rankedOnly = stored.isTeam, stored.format == 1
	d := &decoder{LeaderboardRanking: r, stored: stored, members: members}
	if stored.hasTeams && r.pairs != nil {
		each, byKey := newPerKey(r.pairs, func() score.Scorer { return &score.StoredTeams{Given: new(score.Given)} }), map[Part]*score.Given{}
		r.scorer, d.given = each, func(l line) (*score.Given, member.Number) {
			key, m := r.pairs.of(l)
			if byKey[key] == nil {
				byKey[key] = new(score.Given)
				each.scorers[key] = &score.StoredTeams{Given: byKey[key]}
			}
			return byKey[key], m
		}
		return d
	}
	given := new(score.Given)
	r.scorer, d.given = given, func(l line) (*score.Given, member.Number) { return given, l }
	if stored.hasTeams {
		r.scorer = &score.StoredTeams{Given: given}
	}
	return d
}

// set gives an entrant their figures under a key, and reports whether that is sound.
func (d *decoder) set(key string, m member.Number, f score.Figures) bool {
	given, l := d.given(d.enrolLine(key, m))
	if m == 0 || given.Figures(l) != (score.Figures{}) {
		d.stored.Fail()
		return false
	}
	given.Set(l, f)
	return true
}

// entries yields the index keys of the next ranking.
func (d *decoder) entries(key string, part Part) iter.Seq[index.Key] {
	return func(yield func(index.Key) bool) {
		for m, f := range d.numbered(d.stored.ranked) {
			if !d.set(key, m, f) || !yield(d.enrolKey(d.stored.Ordering, m, f)) {
				return
			}
			d.fingerprint += fingerprint(d.identity(part, m), f)
		}
	}
}

func (d *decoder) readEntries() {
	if d.keys == nil {
		d.all = index.NewTable(d.stored.Ordering, d.names(), d.entries("", 0))
		return
	}
	byKey := tableLoader{nil}
	for name := range d.stored.keys {
		d.keys.enrol(name)
		entries := slices.Collect(d.entries(name, Part(len(byKey))))
		for i := 0; d.pairs == nil && i < len(entries); i++ {
			d.filed.Set(entries[i].Member(), Part(len(byKey)))
		}
		byKey = append(byKey, entries)
	}
	d.load(d.stored.Ordering, byKey)
}

// eachUnranked reads the rest of the revision. A key is empty unless lines are pairs.
func (d *decoder) eachUnranked(visit func(key string, m member.Number, f score.Figures)) {
	for d.pairs != nil && d.stored.More() {
		key, e := d.stored.Text(), d.stored.unranked()
		visit(key, d.number(e.UserID), e.Figures)
	}
	rest := func(yield func(*Entry) bool) {
		for e := (Entry{}); d.stored.More(); {
			e = d.stored.unranked()
			if !yield(&e) {
				return
			}
		}
	}
	for m, f := range d.numbered(rest) {
		visit("", m, f)
	}
}

func (d *decoder) number(id event.MemberID) member.Number {
	if d.entrants != nil {
		return d.entrants.Enrol(id)
	}
	return d.members.Find(id)
}

// numbered yields entries with their entrants' numbers. Members are looked up in batches.
func (d *decoder) numbered(entries iter.Seq[*Entry]) iter.Seq2[member.Number, score.Figures] {
	return func(yield func(member.Number, score.Figures) bool) {
		var ids []event.MemberID
		var figures []score.Figures
		var found [member.Batch]member.Number
		flush := func() bool {
			if d.entrants == nil {
				d.members.FindAll(found[:len(ids)], ids)
			}
			for i, f := range figures {
				if d.entrants != nil {
					found[i] = d.number(ids[i])
				}
				if !yield(found[i], f) {
					return false
				}
			}
			ids, figures = ids[:0], figures[:0]
			return true
		}
		for e := range entries {
			ids, figures = append(ids, e.UserID), append(figures, e.Figures)
			if len(ids) == member.Batch && !flush() {
				return
			}
		}
		flush()
	}
}

// HasUnranked reports whether r knows the figures of its unranked members.
func (r *LeaderboardRanking) HasUnranked() bool { return !r.rankedOnly }

// WithTiesAsIn returns r with the members of each score in the order that ids has
// them, ahead of any that it lacks. It is for a ranking of format 1 under earliest ties.
func (r *LeaderboardRanking) WithTiesAsIn(ids []event.MemberID) *LeaderboardRanking {
	times := make(map[event.MemberID]event.Instant, len(ids))
	for i, id := range ids {
		times[id] = event.Instant(i - len(ids))
	}
	given := new(score.Given)
	for m := range r.scorer.Members() {
		f := r.Figures(m)
		f.At = times[r.roster.Names.ID(m)]
		given.Set(m, f)
	}
	w := Writer{LeaderboardRanking: r.copy()}
	w.scorer = given
	w.rank(r.all.Ordering, &score.Changes{})
	w.fingerprint = r.fingerprint
	return w.LeaderboardRanking
}
