package ranking

import (
	"iter"
	"slices"

	"leaderboard/internal/domain/member"
)

// Region is the part of the board whose members' profiles name a region.
func (r *LeaderboardRanking) Region(scope member.Scope, region member.Region) *Table {
	r.regionLock.Lock()
	defer r.regionLock.Unlock()
	if r.regions[scope] == nil {
		r.divide(scope)
	}
	if table := r.regions[scope][region]; table != nil {
		return table
	}
	return sortedTable(r.ordering, r.roster, nil)
}

// Divided reports whether Region can answer for a scope without first passing
// over the whole board.
func (r *LeaderboardRanking) Divided(scope member.Scope) bool {
	r.regionLock.Lock()
	defer r.regionLock.Unlock()
	return r.regions[scope] != nil
}

func (r *LeaderboardRanking) divide(scope member.Scope) {
	groups := map[member.Region][]key{}
	for k := range r.all.keys() {
		if region := r.roster.Profiles.Place(k.member)[scope]; region != 0 {
			groups[region] = append(groups[region], k)
		}
	}
	tables := make(map[member.Region]*Table, len(groups))
	for region, keys := range groups {
		tables[region] = newTable(r.ordering, r.roster, slices.Values(keys))
	}
	r.regions[scope] = tables
}

// kept returns a region's table for changing, or nil if there is none to keep up.
func (r *LeaderboardRanking) kept(scope member.Scope, region member.Region) *Table {
	tables := r.regions[scope]
	if tables != nil && region != 0 && tables[region] == nil {
		tables[region] = sortedTable(r.ordering, r.roster, nil)
	}
	return tables[region]
}

// tablesOf yields every table that holds m while they are ranked.
func (r *LeaderboardRanking) tablesOf(m member.Number) iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		if !yield(r.all) {
			return
		}
		for scope := range member.Scopes {
			if r.regions[scope] == nil {
				continue
			}
			if table := r.kept(scope, r.roster.Profiles.Place(m)[scope]); table != nil && !yield(table) {
				return
			}
		}
	}
}

// Relocate moves members from their former places to the regions that their
// profiles now name. It is all that changes in a period that has ended.
func (r *LeaderboardRanking) Relocate(from map[member.Number]member.Place) {
	for scope := range member.Scopes {
		if r.regions[scope] == nil {
			continue
		}
		for m, place := range from {
			if _, ranked := r.Find(r.all, m); !ranked {
				continue
			}
			k := r.key(m, r.Figures(m))
			if table := r.kept(scope, place[scope]); table != nil {
				table.remove(k)
			}
			if table := r.kept(scope, r.roster.Profiles.Place(m)[scope]); table != nil {
				table.insert(k)
			}
		}
	}
}
