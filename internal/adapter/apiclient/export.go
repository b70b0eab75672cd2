package apiclient

import (
	"bufio"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"

	"leaderboard/internal/app/wire"

	"github.com/cenkalti/backoff/v5"
)

// ExportQuery selects a ranking. A zero Period is the open one, and a zero
// Revision the latest.
type ExportQuery struct {
	Board, Period string
	Revision      int
	// At, if set, is an RFC 3339 time as of which the board is worked out.
	At string
	// Key, if set, selects one ranking of a split board.
	Key string
	// Province or City, if set, selects one region.
	Province, City string
	// Format is "csv", "ndjson" or "xlsx".
	Format string
	// ByteOrderMark asks for one at the start of a CSV file.
	ByteOrderMark bool
}

// Exported describes a complete download. Only a finalized period has a
// Revision, and only the whole of one a Digest.
type Exported struct {
	Entries          int
	Revision, Digest string
}

// Export streams a whole ranking to out. It fails when fewer entries arrive
// than the service announced; out has then received a part of them.
func (c *Client) Export(ctx context.Context, q ExportQuery, out io.Writer) (Exported, error) {
	params := url.Values{"format": {q.Format}}
	for name, value := range map[string]string{"period": q.Period, "at": q.At, "key": q.Key, "province": q.Province, "city": q.City} {
		if value != "" {
			params.Set(name, value)
		}
	}
	if q.ByteOrderMark {
		params.Set("bom", "true")
	}
	if q.Revision != 0 {
		params.Set("revision", strconv.Itoa(q.Revision))
	}
	return c.download(ctx, "/leaderboard/"+url.PathEscape(q.Board)+"/export?"+params.Encode(), q.Format, out)
}

func (c *Client) download(ctx context.Context, path, format string, out io.Writer) (Exported, error) {
	var got Exported
	err := c.exchange(ctx, request{method: http.MethodGet, path: path}, func(res *http.Response) (err error) {
		got, err = copyExport(res, format, out)
		return backoff.Permanent(err)
	})
	return got, err
}

func copyExport(res *http.Response, format string, out io.Writer) (Exported, error) {
	announced, err := strconv.Atoi(res.Header.Get("X-Total-Count"))
	if err != nil {
		return Exported{}, errors.New("the reply has no X-Total-Count, so it cannot be checked for completeness")
	}
	if format == "xlsx" {
		// A workbook comes with a Content-Length, to which net/http holds the body.
		_, err = io.Copy(out, res.Body)
	} else {
		err = copyEntries(out, res.Body, format, announced)
	}
	if err != nil {
		return Exported{}, fmt.Errorf("the download is incomplete: %w", err)
	}
	return Exported{Entries: announced, Revision: res.Header.Get("X-Revision"), Digest: res.Header.Get("X-Digest")}, nil
}

// copyEntries copies a text format, and fails unless it holds the entries announced.
func copyEntries(out io.Writer, body io.Reader, format string, announced int) error {
	copied := &lastByteWriter{Writer: out, last: '\n'}
	count := countLines
	if format == "csv" {
		count = countRecords
	}
	entries, err := count(bufio.NewReaderSize(io.TeeReader(body, copied), 64<<10))
	switch {
	case err != nil:
		return err
	case copied.last != '\n':
		return errors.New("it ends inside an entry")
	case entries != announced:
		return fmt.Errorf("%d of %d entries arrived", entries, announced)
	}
	return nil
}

// lastByteWriter remembers the last byte written through it.
type lastByteWriter struct {
	io.Writer
	last byte
}

func (w *lastByteWriter) Write(p []byte) (int, error) {
	if len(p) > 0 {
		w.last = p[len(p)-1]
	}
	return w.Writer.Write(p)
}

func countLines(body io.Reader) (int, error) {
	lines, count := bufio.NewScanner(body), 0
	lines.Buffer(nil, wire.MaxExportLine)
	for lines.Scan() {
		count++
	}
	return count, lines.Err()
}

// countRecords counts CSV records below the header. A quoted nickname may span
// lines.
func countRecords(body io.Reader) (int, error) {
	records := csv.NewReader(body)
	records.ReuseRecord = true
	if _, err := records.Read(); err != nil {
		return 0, err
	}
	for count := 0; ; count++ {
		_, err := records.Read()
		if errors.Is(err, io.EOF) {
			return count, nil
		}
		if err != nil {
			return 0, err
		}
	}
}

// ExportMembers streams every member to out, as Export does a ranking.
func (c *Client) ExportMembers(ctx context.Context, format string, byteOrderMark bool, out io.Writer) (Exported, error) {
	params := url.Values{"format": {format}, "bom": {strconv.FormatBool(byteOrderMark)}}
	return c.download(ctx, "/exports/members?"+params.Encode(), format, out)
}

// ExportEvents streams the events to out, and returns their number. It fails unless
// the export's last line arrives.
func (c *Client) ExportEvents(ctx context.Context, out io.Writer) (events int, err error) {
	err = c.exchange(ctx, request{method: http.MethodGet, path: "/exports/events"}, func(res *http.Response) error {
		lines := bufio.NewScanner(bufio.NewReaderSize(io.TeeReader(res.Body, out), 64<<10))
		lines.Buffer(nil, wire.MaxExportLine)
		var last wire.ExportLine
		for lines.Scan() {
			last, _ = wire.ParseExportLine(lines.Bytes())
		}
		if lines.Err() != nil {
			return backoff.Permanent(fmt.Errorf("the download is incomplete: %w", lines.Err()))
		}
		if last.Type != wire.EndLine {
			return backoff.Permanent(errors.New("the download is incomplete: its last line did not arrive; the server's log may say why"))
		}
		events = last.Events
		return nil
	})
	return events, err
}
