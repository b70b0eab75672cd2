package tabular

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
)

// openTable tries each separator, and takes the one whose header names most fields.
func openTable(t *text, opts *Options, p *plan) (*source, error) {
	grids := []grid{
		{t.delimited('\t'), plainText},
		{t.delimited(';'), semicolonText},
		{t.delimited(','), plainText},
		{t.delimited('|'), plainText},
		{t.aligned(wideGaps), plainText},
		{t.aligned(words), plainText},
	}
	var best heading
	var failure error
	for _, g := range grids {
		h, err := g.findHeading(p, opts.NoHeader)
		if err != nil {
			failure = err
		}
		// Spaces cut any title into many cells, so more columns alone do not beat
		// a separator that has already found some.
		if h.matches > best.matches || len(best.columns) < 2 && h.beats(best) {
			best = h
		}
	}
	if best.columns == nil && failure != nil {
		return nil, failure
	}
	return best.source(p)
}

func (t *text) delimited(separator rune) func(int, func(*record) error) error {
	return func(_ int, visit func(*record) error) error {
		feed := &lineFeed{lines: t.lines()}
		reader := newCSV(feed, separator)
		var r record
		for {
			feed.first, feed.taken = feed.number+1, 0
			cells, err := reader.Read()
			r = record{offset: feed.offset(), cells: cells}
			switch broken, isBroken := errors.AsType[*csv.ParseError](err); {
			case isBroken:
				r.line = broken.StartLine
				r.cells, r.err = recoverBareQuote(broken, feed.line, separator)
			case errors.Is(err, io.EOF):
				return nil
			case err != nil:
				return err
			default:
				r.line, _ = reader.FieldPos(0)
			}
			if err := visit(&r); err != nil {
				return err
			}
		}
	}
}

func newCSV(in io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(in)
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = separator, -1, true
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// recoverBareQuote accepts a quote in the middle of an unquoted value. Reading the whole
// file with lazy quotes would let one stray quote swallow rows unnoticed.
func recoverBareQuote(broken *csv.ParseError, line []byte, separator rune) ([]string, error) {
	if broken.StartLine != broken.Line {
		return nil, fmt.Errorf("a quote is not closed properly, so nothing up to line %d can be read", broken.Line)
	}
	if !errors.Is(broken, csv.ErrBareQuote) {
		return nil, errors.New(`a quote is not closed properly; inside quotes, write " as ""`)
	}
	reader := newCSV(bytes.NewReader(line), separator)
	reader.LazyQuotes = true
	return reader.Read()
}

// lineFeed hands a CSV reader one line at a time, ended by LF, so that line is
// always the last one that the reader has seen.
type lineFeed struct {
	*lines
	line, unread []byte
	// first is the line on which the current record starts; taken is its size.
	first, taken int
}

func (f *lineFeed) Read(p []byte) (int, error) {
	if len(f.unread) == 0 {
		line, err := f.next()
		if err != nil {
			return 0, err
		}
		f.taken += len(line)
		if f.taken > maxRowBytes {
			return 0, fmt.Errorf("line %d opens a quote that is not closed within %d MB", f.first, maxRowBytes>>20)
		}
		f.line = append(append(f.line[:0], line...), '\n')
		f.unread = f.line
	}
	n := copy(p, f.unread)
	f.unread = f.unread[n:]
	return n, nil
}
