package score

import (
	"sync"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
)

// Teams is a member's own plantings, and their direct teams scored by size.
type Teams struct {
	Own     event.Amount
	Directs *index.Table
}

// keepSortedFrom is the number of directs from which their order is kept.
const keepSortedFrom = 128

var bySize = index.Ordering{Order: board.Descending, Ties: board.Shared}

// sortedDirects sorts members' directs by the size of their teams. For a member who
// has many, it keeps the result from the first time that it is asked for.
type sortedDirects struct {
	// mu lets readers add to kept.
	mu   sync.Mutex
	kept map[member.Number]*index.Table
}

func (s *sortedDirects) of(c Community, m member.Number, size func(member.Number) event.Amount) *index.Table {
	s.mu.Lock()
	defer s.mu.Unlock()
	if table := s.kept[m]; table != nil {
		return table
	}
	var keys []index.Key
	for direct := range c.Tree.Directs(m) {
		keys = append(keys, bySize.Key(direct, c.Names.ID(direct), size(direct), 0))
	}
	table := index.Sort(bySize, c.Names, keys)
	if len(keys) >= keepSortedFrom {
		if s.kept == nil {
			s.kept = map[member.Number]*index.Table{}
		}
		s.kept[m] = table
	}
	return table
}

// update keeps the kept tables true as m's team changes size or referrer.
func (s *sortedDirects) update(c Community, m, from member.Number, before event.Amount, to member.Number, after event.Amount) {
	if len(s.kept) == 0 {
		return
	}
	if table := s.kept[from]; table != nil {
		table.Remove(bySize.Key(m, c.Names.ID(m), before, 0))
	}
	if table := s.kept[to]; table != nil {
		table.Insert(bySize.Key(m, c.Names.ID(m), after, 0))
	}
}

// StoredTeams is the Given figures of a team board that this service worked out.
// They hold every team's size, so the direct teams can be listed again.
type StoredTeams struct {
	*Given
	// CountOwn says that a member's Total includes their Own.
	CountOwn bool
	directs  sortedDirects
}

// Teams implements Scorer.
func (s *StoredTeams) Teams(c Community, m member.Number) (Teams, bool) {
	return Teams{s.Figures(m).Own, s.directs.of(c, m, func(direct member.Number) event.Amount {
		f := s.Figures(direct)
		if s.CountOwn {
			return f.Total
		}
		return f.Total + f.Own
	})}, true
}
