package tabular

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// span is a run of text in a line. from and to count characters; start and end
// count bytes.
type span struct{ from, to, start, end int }

// spacing is the least number of spaces that parts two cells.
type spacing int

const (
	words    spacing = 1
	wideGaps spacing = 2
)

// cut appends the spans of a line. A tab always parts two cells, and one space
// never parts a date from its time.
func (s spacing) cut(spans []span, line string) []span {
	at, gap := 0, 0
	for i, r := range line {
		switch {
		case r == ' ':
			gap++
		case r == '\t':
			gap += int(wideGaps)
		case len(spans) == 0 || gap >= int(s) && (gap > 1 || !continuesTime(line[i:])):
			spans, gap = append(spans, span{from: at, start: i}), 0
		default:
			gap = 0
		}
		at++
		if gap == 0 {
			_, size := utf8.DecodeRuneInString(line[i:])
			last := &spans[len(spans)-1]
			last.to, last.end = at, i+size
		}
	}
	return spans
}

func continuesTime(rest string) bool {
	c := cursor(rest)
	if hour := c.digits(); hour != "" {
		return len(hour) <= 2 && c.accept(":") && len(c.digits()) == 2
	}
	return false
}

func (t *text) aligned(headerSpacing spacing) func(int, func(*record) error) error {
	return func(header int, visit func(*record) error) error {
		lines := t.lines()
		var table alignedTable
		var r record
		return lines.each(func(raw []byte) error {
			line := string(raw)
			r = record{line: lines.number, offset: lines.offset(), cells: r.cells[:0]}
			if table.columns == nil {
				spans := headerSpacing.cut(nil, line)
				r.cells = cellsOf(r.cells, line, spans)
				if r.line == header {
					table.columns = spans
				}
			} else if tidy([]string{line}) {
				r.cells, r.flaw = table.split(r.cells, line)
			}
			return visit(&r)
		})
	}
}

// alignedTable splits the lines below a header.
type alignedTable struct {
	columns, wide, narrow []span
}

// split goes by gaps where they give one cell for each column. An empty cell
// leaves no gap of its own, so then it goes by what lies under each heading.
func (t *alignedTable) split(cells []string, line string) ([]string, error) {
	t.wide = wideGaps.cut(t.wide[:0], line)
	if len(t.wide) == len(t.columns) {
		return cellsOf(cells, line, t.wide), nil
	}
	t.narrow = words.cut(t.narrow[:0], line)
	placed, fits := t.place(line, t.wide)
	switch {
	case fits && len(t.wide) > 1:
		return placed, nil
	case len(t.narrow) == len(t.columns):
		return cellsOf(cells, line, t.narrow), nil
	case fits && len(t.narrow) == 1:
		return placed, nil
	}
	if placed, fits = t.place(line, t.narrow); fits {
		return placed, nil
	}
	return nil, fmt.Errorf("its %d values do not line up with the %d columns", len(t.narrow), len(t.columns))
}

// place puts each span in the one column whose heading it overlaps. A lone word
// at the margin belongs to the first, however long it is.
func (t *alignedTable) place(line string, spans []span) ([]string, bool) {
	cells := make([]string, len(t.columns))
	for _, s := range spans {
		under, count := 0, 0
		for i, column := range t.columns {
			if s.from < column.to && column.from < s.to {
				under, count = i, count+1
			}
		}
		if len(spans) == 1 && s.from == 0 && !strings.Contains(line[s.start:s.end], " ") {
			under, count = 0, 1
		}
		if count != 1 || cells[under] != "" {
			return nil, false
		}
		cells[under] = line[s.start:s.end]
	}
	return cells, true
}

func cellsOf(cells []string, line string, spans []span) []string {
	for _, s := range spans {
		cells = append(cells, line[s.start:s.end])
	}
	return cells
}
