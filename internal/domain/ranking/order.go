package ranking

import (
	"cmp"
	"strings"

	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
	"leaderboard/internal/domain/member"
	"leaderboard/internal/domain/ranking/index"
	"leaderboard/internal/domain/ranking/score"
)

// ids names r's entrants.
func (r *LeaderboardRanking) ids() *member.Names {
	if r.entrants != nil {
		return &r.entrants.Names
	}
	return r.roster.Names
}

func (r *LeaderboardRanking) names() index.Names {
	names := index.Names{IDs: r.ids()}
	if r.runs != nil {
		names.Columns = &r.runs.Names
	}
	return names
}

// runOf returns all that orders an entry between its score and its id.
func runOf(o index.Ordering, f *score.Figures) event.MemberID {
	if o.Ties == board.Earliest {
		return event.MemberID(index.AppendTime([]byte(f.ThenBy), f.At))
	}
	return event.MemberID(f.ThenBy)
}

// key returns an entrant's key in the index, which is only of use if they are in it.
func (r *LeaderboardRanking) key(o index.Ordering, m member.Number, f score.Figures) index.Key {
	if r.runs == nil {
		return o.Key(m, r.ids().ID(m), f.Score, f.At)
	}
	return o.ColumnsKey(m, f.Score, f.ThenBy.First(), r.runs.Find(runOf(o, &f)))
}

// enrolKey is key for an entry that is about to be put in the index.
func (r *LeaderboardRanking) enrolKey(o index.Ordering, m member.Number, f score.Figures) index.Key {
	if r.runs == nil || !f.Qualified {
		return r.key(o, m, f)
	}
	return o.ColumnsKey(m, f.Score, f.ThenBy.First(), r.runs.Enrol(runOf(o, &f)))
}

// compareEntries orders two entries as the index does.
func compareEntries(o index.Ordering, a, b *Entry) int {
	if a.Score != b.Score {
		return cmp.Compare(o.Sortable(a.Score), o.Sortable(b.Score))
	}
	if a.ThenBy != b.ThenBy || a.At != b.At {
		return cmp.Or(cmp.Compare(a.ThenBy, b.ThenBy), cmp.Compare(a.At, b.At))
	}
	return strings.Compare(string(a.UserID), string(b.UserID))
}

// tableLoader gathers the entries of each key; a period that is not split has key 0.
type tableLoader [][]index.Key

func (l *tableLoader) add(key Part, entry index.Key) {
	for int(key) >= len(*l) {
		*l = append(*l, nil)
	}
	(*l)[key] = append((*l)[key], entry)
}

// load sorts entries into r's tables.
func (r *LeaderboardRanking) load(o index.Ordering, entries tableLoader) {
	var whole []index.Key
	if r.keys != nil {
		r.keys.load(entries, o, r.names())
	} else if len(entries) > 0 {
		whole = entries[0]
	}
	if r.topOnly {
		whole = index.Best(whole, TopSize)
	}
	r.all = r.names().Table(o, whole)
}
