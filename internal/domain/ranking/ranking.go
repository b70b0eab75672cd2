// Package ranking holds LeaderboardRanking, a whole board for one period.
//
// A ranking is three independent pieces: the period decides which scores count,
// a tally turns them into figures, and a table turns figures into ranks. It is
// built in bulk (Add, then Rank) and kept up by Apply; both end in the same
// tally, so they cannot disagree about the formula.
//
// Readers may share a ranking. Whoever changes it must keep them out.
package ranking

import (
	"iter"
	"sync"
	"sync/atomic"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/referral"
)

// Roster is what a ranking needs to know about members.
type Roster struct {
	Names    *member.Names
	Tree     *referral.Tree
	Hidden   *member.Column[bool]
	Profiles *member.Profiles
}

// LeaderboardRanking ranks one period of one board.
type LeaderboardRanking struct {
	Period board.Period
	// IsTeam says whether figures carry a total and a largest team.
	IsTeam bool

	ordering Ordering
	feed     string
	roster   *Roster
	tally    tally
	// rankedOnly says that the figures of unranked members are not known.
	rankedOnly bool
	// all is nil until Rank.
	all         *Table
	fingerprint uint64

	// regions are sorted out of all when a scope is first asked for, and kept
	// up from then on. Readers do that under the lock.
	regionLock sync.Mutex
	regions    [member.Scopes]map[member.Region]*Table

	// touched is nil until TakeTouched is first called.
	touched   *Touched
	omissions atomic.Pointer[omissions]
}

// New starts a ranking with no scores.
func New(b *board.Board, p board.Period, roster Roster) *LeaderboardRanking {
	return &LeaderboardRanking{
		Period: p, IsTeam: b.Formula == board.Team, ordering: Ordering{b.Order, b.Ties},
		feed: b.Feed(), roster: &roster, tally: newTally(b, p, &roster),
	}
}

// Add counts a score in a ranking that is not yet ranked.
func (r *LeaderboardRanking) Add(s Score) { r.tally.add(s) }

// AddAll adds those of a change's scores that count in r.
func (r *LeaderboardRanking) AddAll(c *Change) {
	for _, s := range c.Scores[r.feed] {
		if r.Period.Contains(s.At) {
			r.Add(s)
		}
	}
}

// Summary yields the fewest scores that would rebuild r through Add.
func (r *LeaderboardRanking) Summary(yield func(Score)) { r.tally.summary(yield) }

// Rank sorts everything added so far.
func (r *LeaderboardRanking) Rank() { r.rankAfter(nil) }

func (r *LeaderboardRanking) rankAfter(moves []referral.Move) {
	if staging, ok := r.tally.(settler); ok {
		staging.settle(moves, func(member.Number, Figures, Figures) {})
	}
	count := 0
	for range r.tally.members() {
		count++
	}
	keys := make([]key, 0, count)
	r.all, r.fingerprint, r.touched = nil, 0, nil
	clear(r.regions[:])
	for m := range r.tally.members() {
		if f := r.tally.figures(m); f.Qualified && !r.roster.Hidden.Get(m) {
			keys = append(keys, r.key(m, f))
			r.fingerprint += fingerprint(m, f)
		}
	}
	r.all = sortedTable(r.ordering, r.roster, keys)
}

// Rebind points a ranking built over a frozen roster at the live one.
func (r *LeaderboardRanking) Rebind(roster Roster) { *r.roster = roster }

func (r *LeaderboardRanking) key(m member.Number, f Figures) key {
	return r.ordering.key(m, r.roster.Names.ID(m), f)
}

// Members yields everyone who has figures, ranked or not.
func (r *LeaderboardRanking) Members() iter.Seq[member.Number] { return r.tally.members() }

// All is the whole board.
func (r *LeaderboardRanking) All() *Table { return r.all }

// Figures returns what the formula says about m, ranked or not.
func (r *LeaderboardRanking) Figures(m member.Number) Figures { return r.tally.figures(m) }

// LacksFiguresOf reports whether m may have team figures that r does not know.
func (r *LeaderboardRanking) LacksFiguresOf(m member.Number) bool {
	return r.rankedOnly && r.IsTeam && m != 0 && !r.Figures(m).Qualified
}

// Bytes estimates the memory that r takes.
func (r *LeaderboardRanking) Bytes() int {
	const perRanking, perEntry, perMember = 4096, 32, 64
	members := 0
	for range r.tally.members() {
		members++
	}
	return perRanking + perEntry*r.all.Len() + perMember*members
}

// Find returns m's line in one of r's tables, if they are in it.
func (r *LeaderboardRanking) Find(t *Table, m member.Number) (Entry, bool) {
	f := r.Figures(m)
	if !f.Qualified {
		return Entry{}, false
	}
	k := r.key(m, f)
	place, found := t.entries.find(k)
	if !found {
		return Entry{}, false
	}
	return Entry{Member: m, Place: place, Rank: t.rank(k), Score: f.Score}, true
}

// RankOf returns the rank on the whole board of a member who is on it.
func (r *LeaderboardRanking) RankOf(m member.Number) int {
	return r.all.rank(r.key(m, r.Figures(m)))
}

// Among ranks some members against each other, leaving out the unranked and
// the hidden.
func (r *LeaderboardRanking) Among(members iter.Seq[member.Number]) *Table {
	var keys []key
	for m := range members {
		if f := r.Figures(m); f.Qualified && !r.roster.Hidden.Get(m) {
			keys = append(keys, r.key(m, f))
		}
	}
	return sortedTable(r.ordering, r.roster, keys)
}

// Directs returns m's direct teams, scored by size, and m's own plantings. ok is
// false unless r adds up teams itself.
func (r *LeaderboardRanking) Directs(m member.Number) (directs *Table, own event.Amount, ok bool) {
	teams, ok := r.tally.(*teamTally)
	if !ok {
		return nil, 0, false
	}
	return teams.directs(m), teams.teams.Get(m).own, true
}
