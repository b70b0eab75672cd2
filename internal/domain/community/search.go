package community

import (
	"iter"

	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
)

// Search yields the members whose id or nickname holds a text, in any letter case:
// the one with exactly that id, then the others in the order in which they appeared.
func (s *State) Search(text string) iter.Seq[member.Number] {
	return func(yield func(member.Number) bool) {
		exact, search := s.Find(event.MemberID(text)), member.NewSearch(text)
		if exact != 0 && !yield(exact) {
			return
		}
		for m := member.Number(1); int(m) <= s.MemberCount(); m++ {
			if m != exact && (search.In(string(s.ID(m))) || search.In(s.profiles.Nickname(m))) && !yield(m) {
				return
			}
		}
	}
}
