package tabular

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// span is a run of text in a line. from and to count characters; start and end
// count bytes.
type span struct{ from, to, start, end int }

// spacing is the least number of spaces that separates two cells.
type spacing int

const (
	words    spacing = 1
	wideGaps spacing = 2
)

// cut appends the spans of a line. A tab always separates two cells, and one space
// never separates a date from its time.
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
	c := scanner(rest)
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
			} else if trimCells([]string{line}) {
				r.cells, r.err = table.split(r.cells, line)
			}
			return visit(&r)
		})
	}
}

// alignedTable splits the lines below a header.
type alignedTable struct {
	columns, spans []span
	// misaligned is set once a full row has values that are not under their
	// headings. From then on, positions are ignored.
	misaligned bool
}

// split goes by position, since an empty cell leaves no gap of its own and a
// value may hold a space. Failing that, it needs one value for each column.
func (t *alignedTable) split(cells []string, line string) ([]string, error) {
	for _, s := range [...]spacing{wideGaps, words} {
		t.spans = s.cut(t.spans[:0], line)
		if placed, fits := t.place(cells, line, s); fits {
			return placed, nil
		}
		if len(t.spans) == len(t.columns) {
			t.misaligned = true
			return cellsOf(cells, line, t.spans), nil
		}
	}
	if len(t.spans) == 1 && t.spans[0].from == 0 {
		return cellsOf(cells, line, t.spans), nil
	}
	return nil, fmt.Errorf("its %d values do not line up with the %d columns", len(t.spans), len(t.columns))
}

// place puts each span in the column whose heading it starts or ends with. A
// line that has no wide gap at all is a row of words, not one long value.
func (t *alignedTable) place(cells []string, line string, by spacing) ([]string, bool) {
	if t.misaligned || by == wideGaps && len(t.spans) == 1 {
		return nil, false
	}
	for _, s := range t.spans {
		skipped := slices.IndexFunc(t.columns[len(cells):], func(column span) bool { return s.from == column.from || s.to == column.to })
		at := len(cells) + skipped
		if skipped < 0 || at > 0 && s.from < t.columns[at-1].to || at+1 < len(t.columns) && s.to > t.columns[at+1].from {
			return nil, false
		}
		cells = append(append(cells, make([]string, skipped)...), line[s.start:s.end])
	}
	return cells, true
}

func cellsOf(cells []string, line string, spans []span) []string {
	for _, s := range spans {
		cells = append(cells, line[s.start:s.end])
	}
	return cells
}
