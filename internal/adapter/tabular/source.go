package tabular

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// row is one row of the file, sorted into fields.
type row struct {
	line int
	// offset is roughly how many bytes of the file lie behind it.
	offset int64
	values [fieldCount]string
	// flaw says why the row could not be split into fields.
	flaw error
}

// dialect is what a format implies about the spelling of its values.
type dialect uint8

const (
	plainText dialect = iota
	// semicolonText is saved where the decimal mark is usually a comma.
	semicolonText
	sheetCells
	jsonValues
)

// source is an opened file.
type source struct {
	// each reads every row from the start, reusing one row. It may be called
	// again, even from inside visit.
	each    func(visit func(*row) error) error
	layout  *layout
	dialect dialect
	// size is the offset at the end, or 0 where offsets are unknown.
	size int64
	// from1904 marks a workbook that counts its days from 1904.
	from1904 bool
}

// errEnough ends a reading early.
var errEnough = errors.New("enough rows")

// jsonStart captures any comments or code fence above the first JSON value.
var jsonStart = regexp.MustCompile(`^\s*((?:(?:#|//|` + "```" + `).*\n\s*)*)(?:\{\s*["}]|\[\s*[{\]])`)

// withSource opens path by its content, whatever its name, for the length of use.
func withSource(ctx context.Context, path string, opts *Options, p *plan, use func(*source) error) error {
	file, err := os.Open(filepath.Clean(path))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	// Closing the file interrupts a reading that sends nothing meanwhile.
	defer context.AfterFunc(ctx, func() { _ = file.Close() })()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return withCopy(file, func(copied string) error { return withSource(ctx, copied, opts, p, use) })
	}
	text, err := newText(file, info.Size(), opts.Encoding)
	if err != nil {
		return err
	}
	head, err := io.ReadAll(io.LimitReader(text.open(), 4096))
	if err != nil {
		return err
	}
	open := openTable
	switch magic := text.magic(); {
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")):
		return withWorkbook(path, opts, p, use)
	case bytes.HasPrefix(magic, []byte("\xd0\xcf\x11\xe0")):
		return errors.New("this is an .xls or password-protected workbook; save it as plain .xlsx or CSV")
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		return errors.New("the file is compressed; unpack it first")
	case opts.Sheet != "":
		return errors.New("--sheet: the file is not an xlsx workbook")
	}
	if start := jsonStart.FindSubmatch(head); start != nil {
		if open = openJSON; len(start[1]) > 0 {
			return errors.New("JSON cannot have a comment or a code fence above it; remove that line")
		}
	}
	src, err := open(text, opts, p)
	if err != nil {
		return err
	}
	src.size = info.Size()
	return use(src)
}

// withCopy saves a pipe to a file, because a source is read more than once.
func withCopy(pipe io.Reader, use func(path string) error) error {
	copied, err := os.CreateTemp("", "leaderboard-import-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(copied.Name()) }()
	_, err = io.Copy(copied, pipe)
	if err := errors.Join(err, copied.Close()); err != nil {
		return err
	}
	return use(copied.Name())
}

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

func (t *text) magic() []byte {
	start := make([]byte, 4)
	n, _ := t.file.ReadAt(start, 0)
	return start[:n]
}

// stream is one reading of a text, as UTF-8.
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
