// Package ranking holds the aggregate LeaderboardRanking: a whole board for one
// period. A board compiles to a Plan, a Writer follows the plan to build a ranking
// and keep it up to date, and the Repository stores it.
package ranking

import (
	"cmp"
	"iter"
	"sync/atomic"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/league"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
	"leaderboard/internal/domain/referral"
)

// Roster is what a ranking needs to know about members.
type Roster struct {
	Names          *member.Names
	Tree           *referral.Tree
	Hidden, Voided *member.Column[bool]
	Places         *member.Places
	Groups         member.Groups
	Leagues        *league.Histories
}

// Minimal returns what a ranking that no longer changes needs of a snapshot's
// roster. Holding only that lets the rest of the snapshot be collected.
func (r Roster) Minimal() Roster { return Roster{Names: new(*r.Names), Hidden: new(*r.Hidden)} }

// LeaderboardRanking ranks one period of one board. Any number of goroutines may
// read it, as long as its Writer is idle; a snapshot has no Writer.
type LeaderboardRanking struct {
	// Plan is nil for a ranking that was read from a Revision.
	Plan   *Plan
	Period board.Period
	// IsTeam says whether figures carry a total and a largest team.
	IsTeam bool
	Layout Layout
	// Key is set on one of a split period's rankings, which Under returns. The period
	// as a whole has an empty table, and only Count, Keys and Rankings see its entries.
	Key string
	// Stored is set for a ranking that is about to be saved, or was read back.
	Stored Stored

	roster Roster
	// asOf says how regions are taken, and treeAt how much of the log the tree that
	// teams were added up in had seen.
	asOf        member.AsOf
	treeAt      event.Position
	scorer      score.Scorer
	all         *index.Table
	splits      []*split
	fingerprint uint64
	// rankedOnly says that the figures of unranked members are not known.
	rankedOnly bool
	// topOnly says that all holds no more than Top needs.
	topOnly bool
	derived *derived

	// The rest is set only where the layout needs it.

	// runs numbers the distinct runs of further columns, for the index.
	runs *member.Directory
	// keys holds a split period's tables, and part is Key's number among them.
	keys *keyTables
	part Part
	// pairs numbers the lines if an entrant can be under several keys. Otherwise
	// filed holds the key of each ranked member.
	pairs *pairs
	filed member.Column[Part]
	// cohorts hands out a league's keys. A ranking that was read from a Revision has none.
	cohorts *league.Cohorts
	// entrants numbers the groups or tags that are ranked, credits holds each member's
	// scores for them, and contributions what those add to each.
	entrants      *member.Directory
	credits       member.Column[*[]credit]
	contributions *LeaderboardRanking
}

// derived holds what readers have worked out from a ranking that no longer changes.
type derived struct {
	hidden   atomic.Pointer[hiddenPlaces]
	payments atomic.Pointer[Payments]
}

func newRanking(layout Layout, period board.Period, roster Roster) *LeaderboardRanking {
	r := &LeaderboardRanking{Layout: layout, Period: period, roster: roster, derived: new(derived)}
	if layout.ThenBy > 0 {
		r.runs = new(member.Directory)
	}
	if !layout.RanksMembers() {
		r.entrants = new(member.Directory)
	}
	if layout.IsSplit() {
		r.keys = new(keyTables)
	}
	if layout.HasLineUnderEachKey() {
		r.pairs = new(pairs)
	}
	return r
}

// All is the whole board.
func (r *LeaderboardRanking) All() *index.Table { return r.all }

// Figures returns what the formula says about an entrant, ranked or not. Entrants are
// numbered as members are, except on a board of groups or tags: see EntrantNamed.
func (r *LeaderboardRanking) Figures(m member.Number) score.Figures {
	if r.Key == "" && r.pairs == nil {
		return r.scorer.Figures(m)
	}
	f := r.scorer.Figures(r.lineUnder(r.part, m))
	f.Qualified = f.Qualified && r.part != 0 && (r.pairs != nil || r.filed.Get(m) == r.part)
	return f
}

// LacksFiguresOf reports whether m may have team figures that r does not know.
func (r *LeaderboardRanking) LacksFiguresOf(m member.Number) bool {
	return r.rankedOnly && r.IsTeam && m != 0 && !r.Figures(m).Qualified
}

// Teams returns m's teams in a roster's tree. ok is false unless r adds teams up itself.
func (r *LeaderboardRanking) Teams(roster Roster, m member.Number) (teams score.Teams, ok bool) {
	scorer := r.scorer
	if each, isPerKey := scorer.(*perKey); isPerKey {
		scorer = cmp.Or(each.scorers[r.part], each.Scorer)
	}
	return scorer.Teams(r.community(roster), m)
}

// AsOf says as of when r takes members' referrers. A ranking that no longer
// changes knows only what had been logged when it was worked out.
func (r *LeaderboardRanking) AsOf() member.AsOf {
	asOf := r.asOf
	asOf.Position = cmp.Or(r.treeAt, asOf.Position)
	return asOf
}

func (r *LeaderboardRanking) community(roster Roster) score.Community {
	return score.Community{Names: roster.Names, Tree: roster.Tree.AsOf(r.AsOf()), Voided: roster.Voided}
}

// find returns m's key, and where it stands in one of r's tables if it is there.
func (r *LeaderboardRanking) find(t *index.Table, m member.Number, f score.Figures) (k index.Key, item index.Item, found bool) {
	if f.Qualified {
		k = r.key(t.Ordering, m, f)
		item, found = t.Find(k)
	}
	return k, item, found
}

// isRanked reports whether a member with some figures belongs on the board.
func (r *LeaderboardRanking) isRanked(m member.Number, f score.Figures) bool {
	return f.Qualified && !r.isHidden(m)
}

func (r *LeaderboardRanking) isHidden(m member.Number) bool {
	return r.entrants == nil && r.roster.Hidden.Get(m)
}

// RankOf returns m's rank on the whole board, or 0 if they are unranked.
func (r *LeaderboardRanking) RankOf(m member.Number) int { return r.RankIn(r.all, m) }

// Among ranks some members against each other, leaving out the unranked.
func (r *LeaderboardRanking) Among(members iter.Seq[member.Number]) *index.Table {
	var keys []index.Key
	for m := range members {
		if f := r.Figures(m); r.isRanked(m, f) && !r.isWholeSplit() {
			keys = append(keys, r.key(r.all.Ordering, m, f))
		}
	}
	return r.names().Table(r.all.Ordering, keys)
}

// isListed reports whether a line with some figures has an entry in one of r's tables.
func (r *LeaderboardRanking) isListed(l line, f score.Figures) bool {
	return r.isRanked(r.entrantOf(l), f) && (r.keys == nil || r.filedUnder(l) != 0)
}

// asUnranked leaves out the figures that only a ranked line has.
func asUnranked(f score.Figures) score.Figures {
	f.At, f.Winner, f.Qualified = 0, "", false
	return f
}

// Bytes estimates the memory that r takes, without its roster.
func (r *LeaderboardRanking) Bytes() int {
	const perRanking, perKey, perEntry, perLine = 4096, 128, 32, 112
	size := perRanking + perKey*r.KeyCount() + perEntry*r.Count() + perLine*r.countLines()
	if r.contributions != nil {
		size += r.contributions.Bytes()
	}
	return size
}

func (r *LeaderboardRanking) countLines() (count int) {
	for range r.scorer.Members() {
		count++
	}
	return count
}

// copy returns a ranking that shares all of r's parts but its splits.
func (r *LeaderboardRanking) copy() *LeaderboardRanking {
	copied := *r
	copied.splits, copied.derived = nil, new(derived)
	return &copied
}
