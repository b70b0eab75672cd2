package naive

import (
	"cmp"
	"slices"
)

// Ranking is a whole board, best first.
type Ranking struct {
	Rows  []Row
	board Board
}

// Rank recomputes the period of b named key.
func (l *Log) Rank(b Board, key string) Ranking {
	all := Ranking{board: b}
	for _, row := range l.Figures(b, key) {
		if b.Formula != "team" || row.Score > 0 {
			all.Rows = append(all.Rows, row)
		}
	}
	return all.Among(func(member string) bool { return !l.Hidden[member] })
}

// Among ranks afresh the members that keep accepts, such as a region or a
// circle of friends.
func (r Ranking) Among(keep func(member string) bool) Ranking {
	rows := slices.DeleteFunc(slices.Clone(r.Rows), func(row Row) bool { return !keep(row.UserID) })
	for i := range rows {
		rows[i].Rank = 1 + r.board.ahead(rows[i], rows)
	}
	slices.SortFunc(rows, func(x, y Row) int {
		return cmp.Or(cmp.Compare(x.Rank, y.Rank), cmp.Compare(x.UserID, y.UserID))
	})
	return Ranking{Rows: rows, board: r.board}
}

// ahead counts what stands before row: members, or distinct scores on a dense
// board.
func (b Board) ahead(row Row, rows []Row) int {
	members, scores := 0, map[Amount]bool{}
	for _, other := range rows {
		earlier := cmp.Or(other.reachedAt.Compare(row.reachedAt), cmp.Compare(other.UserID, row.UserID)) < 0
		if b.better(other.Score, row.Score) || (b.Ties == "earliest" && other.Score == row.Score && earlier) {
			members++
			scores[other.Score] = true
		}
	}
	if b.Ties == "dense" {
		return len(scores)
	}
	return members
}

// Index is member's place in Rows, or -1 when they are unranked.
func (r Ranking) Index(member string) int {
	return slices.IndexFunc(r.Rows, func(row Row) bool { return row.UserID == member })
}

// Around is the window of radius rows on each side of member, shifted to stay
// full at either end. It is empty for an unranked member.
func (r Ranking) Around(member string, radius int) []Row {
	at := r.Index(member)
	if at < 0 {
		return nil
	}
	first := max(0, min(at-radius, len(r.Rows)-(2*radius+1)))
	return r.Rows[first:min(len(r.Rows), first+2*radius+1)]
}

// TopPercent is 100 × rank ÷ the count of members, rounded up.
func (r Ranking) TopPercent(row Row) int {
	percent := 0
	for percent*len(r.Rows) < 100*row.Rank {
		percent++
	}
	return percent
}

// ToNextRank is the gap from row to the nearest better score, or 0 when no
// score is better.
func (r Ranking) ToNextRank(row Row) Amount {
	for _, other := range slices.Backward(r.Rows) {
		if r.board.better(other.Score, row.Score) {
			return max(other.Score-row.Score, row.Score-other.Score)
		}
	}
	return 0
}
