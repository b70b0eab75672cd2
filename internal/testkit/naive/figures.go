package naive

import (
	"cmp"
	"strings"
	"time"
)

// Row is one entrant's figures in one period.
type Row struct {
	UserID string
	Rank   int
	Score  Amount
	// Empty says that the score is null: the entrant has values in further columns only.
	Empty bool
	// ThenBy has nil for an empty column.
	ThenBy []*Amount

	// Total, Largest and Teams are set on team boards. Teams maps each direct
	// referral to the size of their team before any cap, where it has scores.
	Total, Largest Amount
	Teams          map[string]Amount

	// hasValue says that a column gives a reason to rank the entrant, and barred
	// that they fail one of the board's conditions.
	hasValue, barred bool
	// reachedAt is the time of the last event that changed a column.
	reachedAt time.Time
}

// Figures gives, by key and then entrant, an unranked row for everyone with something
// to count in the period, hidden members and team scores of 0 included. A board that
// is not split has the one key "".
func (l *Log) Figures(b Board, period string) map[string]map[string]Row {
	p, columns := b.period(period), b.columns()
	var byColumn []map[string]map[string]Row
	for _, column := range columns {
		byColumn = append(byColumn, l.columnRows(p, column))
	}
	figures := map[string]map[string]Row{}
	for _, byKey := range byColumn {
		for key, rows := range byKey {
			for entrant := range rows {
				cells := make([]Row, len(columns))
				for i, column := range columns {
					cell, has := byColumn[i][key][entrant]
					cells[i] = cell
					if !has {
						cells[i] = column.emptyRow(p)
					}
				}
				row := join(columns, cells)
				row.UserID = entrant
				put(figures, key, entrant, row)
			}
		}
	}
	return figures
}

func put[T any](byKey map[string]map[string]T, key, entrant string, value T) {
	if byKey[key] == nil {
		byKey[key] = map[string]T{}
	}
	byKey[key][entrant] = value
}

func (b Board) emptyRow(p period) Row {
	if b.Formula == "team" {
		return b.teamRow(0, nil)
	}
	return b.ownRow(p, nil)
}

// join makes one row of an entrant's row in each column.
func join(columns []Board, cells []Row) Row {
	row := cells[0]
	for i, cell := range cells {
		value := &cell.Score
		if formula := columns[i].Formula; !cell.hasValue && formula != "sum" && formula != "count" && formula != "team" {
			value = nil
		}
		if i == 0 {
			row.Empty = value == nil
		} else {
			row.ThenBy = append(row.ThenBy, value)
		}
		row.hasValue = row.hasValue || cell.hasValue
		if cell.reachedAt.After(row.reachedAt) {
			row.reachedAt = cell.reachedAt
		}
	}
	return row
}

// columnRows scores one column, by key and then entrant.
func (l *Log) columnRows(p period, column Board) map[string]map[string]Row {
	// A team counts everyone below its leader, whichever group's ranking they are in.
	kind, byGroup := strings.CutPrefix(p.board.SplitBy, "group:")
	leadersByGroup := byGroup && column.Formula == "team"

	scores := map[string]map[string][]Event{}
	for _, e := range l.liveScores() {
		forOthers := column.Formula == "team" || p.board.Entrant != ""
		if !column.takes(e) || !p.covers(e.OccurredAt) || forOthers && l.Voided[e.UserID] {
			continue
		}
		byItsTime := func(t time.Time) bool { return !t.After(e.OccurredAt) }
		entrant, key := e.UserID, ""
		if p.board.Entrant != "" {
			entrant = l.valueOf(p, p.board.Entrant, e, byItsTime)
		}
		if p.board.SplitBy != "" && !leadersByGroup {
			key = l.valueOf(p, p.board.SplitBy, e, p.beforeEnd)
		}
		if entrant != "" {
			put(scores, key, entrant, append(scores[key][entrant], e))
		}
	}

	rows := map[string]map[string]Row{}
	for key, byEntrant := range scores {
		for entrant, row := range l.scoreAll(p, column, byEntrant) {
			if leadersByGroup {
				key = l.groupOf(p, entrant, kind, p.beforeEnd)
			}
			put(rows, key, entrant, row)
		}
	}
	if p.board.SplitBy != "" {
		delete(rows, "")
	}
	return rows
}

func (l *Log) scoreAll(p period, column Board, scores map[string][]Event) map[string]Row {
	if column.Formula == "team" {
		return column.teamRows(scores, l.referrers(p))
	}
	rows := map[string]Row{}
	for entrant, events := range scores {
		rows[entrant] = column.ownRow(p, events)
	}
	return rows
}

// takes reports whether a score has b's metric and tags.
func (b Board) takes(e Event) bool {
	for name, value := range b.Where {
		if e.Tags[name] != value {
			return false
		}
	}
	return e.metric() == cmp.Or(b.Metric, "planting")
}

// valueOf returns a score's "tag:NAME", or its member's "group:KIND" by the placements
// that had begun.
func (l *Log) valueOf(p period, dimension string, e Event, begun func(time.Time) bool) string {
	if name, isTag := strings.CutPrefix(dimension, "tag:"); isTag {
		return e.Tags[name]
	}
	return l.groupOf(p, e.UserID, strings.TrimPrefix(dimension, "group:"), begun)
}
