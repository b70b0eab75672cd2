package tabular

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// text is a file that is read as characters.
type text struct {
	file     io.ReaderAt
	size     int64
	encoding encoding.Encoding
}

func newText(file io.ReaderAt, size int64, name string) (*text, error) {
	// Bytes that are not UTF-8 pass through, so that they can be reported.
	t := &text{file: file, size: size, encoding: encoding.Nop}
	if name == "" {
		return t, nil
	}
	var err error
	if t.encoding, err = htmlindex.Get(name); err != nil {
		return nil, fmt.Errorf("--encoding: %s is not known; try gb18030, big5, shift_jis, windows-1252 or utf-16le", quote(name))
	}
	return t, nil
}

// stream is one pass over a text, as UTF-8.
type stream struct {
	io.Reader
	raw *io.SectionReader
}

func (t *text) open() stream {
	raw := io.NewSectionReader(t.file, 0, t.size)
	return stream{transform.NewReader(bufio.NewReaderSize(raw, 64<<10), unicode.BOMOverride(t.encoding.NewDecoder())), raw}
}

func (s stream) offset() int64 {
	at, _ := s.raw.Seek(0, io.SeekCurrent) // Cannot fail.
	return at
}

// maxRowBytes keeps a quote that is never closed from loading the whole file.
const maxRowBytes = 4 << 20

// lines reads a text by lines that end in LF, CRLF or CR.
type lines struct {
	stream
	scanner *bufio.Scanner
	number  int
}

func (t *text) lines() *lines {
	l := &lines{stream: t.open()}
	l.scanner = bufio.NewScanner(l.stream)
	l.scanner.Buffer(make([]byte, 4096), maxRowBytes)
	l.scanner.Split(splitLines)
	return l
}

// next returns a line that is valid until the next call, or io.EOF.
func (l *lines) next() ([]byte, error) {
	l.number++
	switch {
	case l.scanner.Scan():
		return l.scanner.Bytes(), nil
	case errors.Is(l.scanner.Err(), bufio.ErrTooLong):
		return nil, fmt.Errorf("line %d is longer than %d MB", l.number, maxRowBytes>>20)
	case l.scanner.Err() != nil:
		return nil, l.scanner.Err()
	}
	return nil, io.EOF
}

// each visits every line that is not blank.
func (l *lines) each(visit func(line []byte) error) error {
	for {
		line, err := l.next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil && len(bytes.TrimSpace(line)) > 0 {
			err = visit(line)
		}
		if err != nil {
			return err
		}
	}
}

func splitLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexByte(data, '\n')
	if end < 0 {
		end = len(data)
	}
	cr := bytes.IndexByte(data[:end], '\r')
	switch {
	case cr >= 0 && cr < end-1:
		return cr + 1, data[:cr], nil
	case end < len(data) || atEOF && end > 0:
		return min(end+1, len(data)), bytes.TrimSuffix(data[:end], []byte("\r")), nil
	}
	return 0, nil, nil
}
