package httpapi

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/board"
)

func (s *server) export(c *call) error {
	target, format, revision := c.target(), cmp.Or(c.text("format"), "ndjson"), c.number("revision", 0, 1, math.MaxInt32)
	c.refuse(board.OneOf("format", format, "ndjson", "csv"))
	if c.paramErr != nil {
		return c.paramErr
	}
	export, err := s.Full.Query.Export(c.ctx(), target, revision)
	if err != nil {
		return err
	}
	header := c.w.Header()
	header.Set("Content-Disposition", fmt.Sprintf(`attachment; filename="%s-%s.%s"`, export.Board, export.Period.Key, format))
	header.Set("X-Total-Count", strconv.Itoa(export.Total))
	header.Set("X-Period", export.Period.Key)
	header.Set("X-Status", string(export.Period.Status))
	if export.Period.Status == board.Finalized {
		header.Set("X-Revision", strconv.Itoa(export.Period.Revision))
		header.Set("X-Digest", export.Digest)
	}
	c.position = export.LogPosition
	write, contentType := writeNDJSON, "application/x-ndjson"
	if format == "csv" {
		write, contentType = writeCSV, "text/csv; charset=utf-8"
	}
	c.writeHeader(http.StatusOK, []string{contentType})
	_ = write(deadlineWriter{c.w}, &export) // an error means that the client has gone
	return nil
}

// deadlineWriter renews the write deadline, so a client has as long as it keeps reading.
type deadlineWriter struct{ http.ResponseWriter }

func (w deadlineWriter) Write(p []byte) (int, error) {
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(time.Minute))
	return w.ResponseWriter.Write(p)
}

const exportBuffer = 64 << 10

func writeNDJSON(w io.Writer, export *query.Export) error {
	var e encoder
	for entry := range export.Entries {
		e.entry(&entry, export.IsTeam)
		e.raw("}\n")
		if len(e.Buf) > exportBuffer {
			if _, err := w.Write(e.Buf); err != nil {
				return err
			}
			e.Buf = e.Buf[:0]
		}
	}
	_, err := w.Write(e.Buf)
	return err
}

func writeCSV(w io.Writer, export *query.Export) error {
	out := csv.NewWriter(bufio.NewWriterSize(w, exportBuffer)) // csv takes this buffer as its own
	row := []string{"displayPosition", "rank", "previousRank", "rankChange", "ref", "userId", "nickname", "avatar", "isVirtual", "effectiveScore"}
	if export.IsTeam {
		row = append(row, "totalTeamPlanting", "maxDirectTeamPlanting")
	}
	row = append(row, "likeCount")
	for e := range export.Entries {
		if err := out.Write(row); err != nil {
			return err
		}
		previous, change := "", ""
		if e.PreviousRank != 0 {
			previous, change = strconv.Itoa(e.PreviousRank), strconv.Itoa(e.PreviousRank-e.Rank)
		}
		row = append(row[:0], strconv.Itoa(e.Position), strconv.Itoa(e.Rank), previous, change,
			asID(e.Ref), asID(string(e.UserID)), asText(e.Card.Nickname), e.Card.Avatar, "false", e.Score.String())
		if export.IsTeam {
			row = append(row, e.Total.String(), e.Largest.String())
		}
		row = append(row, strconv.Itoa(e.Likes))
	}
	return out.WriteAll([][]string{row})
}

// asID leaves a signed number, such as a phone number, as it is: it can do no
// harm, and rewards are paid by these ids.
func asID(id string) string {
	if (id[0] == '+' || id[0] == '-') && len(id) > 1 && strings.Trim(id[1:], "0123456789") == "" {
		return id
	}
	return asText(id)
}

// asText keeps a spreadsheet from taking a member's text for a formula.
func asText(text string) string {
	if first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, " \n")); strings.ContainsRune("=+-@\t\r＝＋－＠", first) {
		return "'" + text
	}
	return text
}
