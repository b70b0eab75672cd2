package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"leaderboard/internal/adapter/tabular"
	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/board"
	"leaderboard/internal/domain/event"
)

type importCmd struct {
	serverFlags

	File       string            `arg:"" help:"A CSV, TSV, space-aligned, xlsx, JSON or JSON Lines file."`
	Type       string            `help:"The type of every row, such as score, referral or profile. By default the columns tell."`
	Map        map[string]string `help:"Read a field, or a tag as tags.NAME, from this column. Repeatable." placeholder:"FIELD=COLUMN" mapsep:"none"`
	Set        map[string]string `help:"Give a field this value in every row. Repeatable." placeholder:"FIELD=VALUE" mapsep:"none"`
	Where      []string          `help:"Import only such rows; also COLUMN!=VALUE. Repeatable." placeholder:"COLUMN=VALUE" sep:"none"`
	NegateWhen []string          `help:"Such rows count against the member. Repeatable." placeholder:"COLUMN=VALUE" sep:"none"`
	IDPrefix   string            `help:"Put this before every event id." name:"id-prefix" placeholder:"P"`
	Retract    bool              `help:"Undo what the same command imported."`
	DryRun     bool              `help:"Check every row and send nothing."`

	Encoding  string `help:"The encoding of a text file without a byte-order mark, such as gb18030. UTF-8 by default."`
	Sheet     string `help:"The sheet of a workbook."`
	NoHeader  bool   `help:"The first row is data; columns are named 1, 2, 3."`
	DateOrder string `help:"How to read 03/04/2024: dmy, mdy or ymd." placeholder:"ORDER"`
	Decimal   string `help:"The decimal mark: point or comma." placeholder:"MARK"`
	TimeZone  string `help:"The zone of times that name none. The daily board's by default." placeholder:"ZONE"`
	Verbatim  bool   `help:"Take ids such as NULL, N/A, Total, 1.2E+11, or both ann and ANN, as they are written."`

	NoReferrer flagValues `help:"A referrer, such as 0, that marks a root. Repeatable." placeholder:"VALUE"`
}

// flagValues collects a repeated flag whose value may start with a hyphen, as -1 does.
type flagValues []string

func (v *flagValues) Decode(ctx *kong.DecodeContext) error {
	token := ctx.Scan.Pop()
	if token.IsEOL() {
		return errors.New("needs a value")
	}
	*v = append(*v, fmt.Sprint(token.Value))
	return nil
}

// maxImportBodyBytes bounds the client's buffers whatever the server takes.
const maxImportBodyBytes = 4 << 20

func (c *importCmd) Run(ctx context.Context, h Host) error {
	if h.TuneGC {
		go tuneGC()
	}
	report := &importReport{out: h.Stderr}
	to, intake, err := c.destination(ctx, h, report)
	if err != nil {
		return err
	}
	zone, otherZones, err := c.zones(intake)
	if err != nil {
		return err
	}
	admin, err := c.administrator(to, report)
	if err != nil {
		return err
	}
	total, err := tabular.Import(ctx, c.File, tabular.Options{
		Type: c.Type, Map: c.Map, Set: c.Set, Where: c.Where, NegateWhen: c.NegateWhen, IDPrefix: c.IDPrefix, Retract: c.Retract,
		Encoding: c.Encoding, Sheet: c.Sheet, NoHeader: c.NoHeader,
		DateOrder: strings.ToLower(c.DateOrder), Decimal: strings.ToLower(c.Decimal), Verbatim: c.Verbatim,
		NoReferrer: c.NoReferrer, Zone: zone, ZoneStated: c.TimeZone != "", OtherZones: otherZones, LatestMetrics: intake.LatestMetrics,
		MaxEvents: intake.MaxEvents, MaxBodyBytes: min(intake.MaxBodyBytes, maxImportBodyBytes), EndedPeriods: intake.EndedPeriods, Admin: admin,
	}, to, report)
	report.clear()
	report.say(report.refusals.String())
	if err == nil || total.Rows > 0 {
		c.summarize(h.Stdout, total, to)
	}
	switch {
	case err != nil && total.Rows > 0 && !c.DryRun:
		return fmt.Errorf("%s: %w\nrunning the import again is safe: it adds only what is missing", c.File, err)
	case err != nil:
		return fmt.Errorf("%s: %w", c.File, err)
	case total.Refused > 0:
		return fmt.Errorf("%s: %d of %d rows refused", c.File, total.Refused, total.Rows)
	}
	return nil
}

// zones returns the zone to read times in, and the others that the daily board
// has had, in which an earlier import may have read them.
func (c *importCmd) zones(intake wire.Intake) (zone *time.Location, others []*time.Location, err error) {
	chosen := cmp.Or(c.TimeZone, intake.TimeZone, "UTC")
	zone, err = zoneNamed(chosen)
	if err != nil {
		return nil, nil, fmt.Errorf("--time-zone: unknown time zone %s; use a name such as Asia/Shanghai", chosen)
	}
	for _, name := range append(intake.EarlierTimeZones, intake.TimeZone) {
		if name == "" || name == chosen {
			continue
		}
		other, err := board.StoredZone(name)
		if err != nil {
			return nil, nil, fmt.Errorf("a zone of the daily board: %w", err)
		}
		others = append(others, other.Location())
	}
	return zone, others, nil
}

// zoneNamed also takes Local, the zone of this computer, which no board may have.
func zoneNamed(name string) (*time.Location, error) {
	if name == "Local" {
		return time.Local, nil
	}
	zone, err := board.StoredZone(name)
	return zone.Location(), err
}

// destination finds where events go. A dry run wants only the server's zone,
// and does without if it must.
func (c *importCmd) destination(ctx context.Context, h Host, report *importReport) (tabular.Service, wire.Intake, error) {
	intake := wire.Intake{MaxEvents: event.MaxBatch, MaxBodyBytes: maxImportBodyBytes}
	dryRun := &tabular.DryRun{Now: h.Now()}
	if c.DryRun && c.TimeZone != "" {
		return dryRun, intake, nil
	}
	client, err := c.client("ingest")
	var told wire.Intake
	if err == nil {
		client.OnRetry = report.retrying
		told, err = client.Intake(ctx)
	}
	switch {
	case !c.DryRun:
		return client, told, err
	case err != nil:
		report.say(fmt.Sprintf("taking times as UTC, since the daily board's zone is unknown (%v)\n", err))
		return dryRun, intake, nil
	}
	dryRun.Real = client
	return dryRun, told, nil
}

// administrator signs a token of its own, unless one was given.
func (c *importCmd) administrator(to tabular.Service, report *importReport) (tabular.Administrator, error) {
	if dryRun, dry := to.(*tabular.DryRun); dry {
		return dryRun, nil
	}
	client, err := c.client("admin")
	if err != nil {
		return nil, err
	}
	client.OnRetry = report.retrying
	return client, nil
}

func (c *importCmd) summarize(out io.Writer, total tabular.Summary, to tabular.Service) {
	text := fmt.Sprintf("rows: %d, imported: %d, already there: %d", total.Rows, total.Accepted, total.Duplicates)
	if dryRun, dry := to.(*tabular.DryRun); dry {
		text = strings.Join(append(dryRun.Sample, fmt.Sprintf("dry run, nothing sent; rows: %d, valid: %d", total.Rows, total.Accepted)), "\n")
	} else if c.Retract {
		text = fmt.Sprintf("rows: %d, retracted: %d, already retracted: %d", total.Rows, total.Accepted, total.Duplicates)
	}
	if total.Retracted > 0 && !c.Retract {
		text += fmt.Sprintf(" (%d retracted, and not counted)", total.Retracted)
	}
	if total.Moved > 0 {
		text += fmt.Sprintf(", moved to another referrer: %d", total.Moved)
	}
	if total.Skipped > 0 {
		text += fmt.Sprintf(", left out by --where: %d", total.Skipped)
	}
	if total.Roots > 0 {
		text += fmt.Sprintf(", without a referrer: %d", total.Roots)
	}
	_, _ = fmt.Fprintf(out, "%s, refused: %d\n", text, total.Refused)
}

// importReport gathers refused rows, and shows a progress bar when out is a terminal.
type importReport struct {
	out      io.Writer
	bar      *progressbar.ProgressBar
	refusals tabular.RefusalList
}

func (r *importReport) Started(layout string, size int64) {
	r.say(layout + "\n")
	if file, ok := r.out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return
	}
	if size == 0 {
		size = -1 // A spinner.
	}
	r.bar = progressbar.NewOptions64(size, progressbar.OptionSetWriter(r.out), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0))
}

func (r *importReport) Surveyed(preview string) { r.say(preview + "\n") }

func (r *importReport) Delivered(refusals []tabular.Refusal, total tabular.Summary) {
	for _, refusal := range refusals {
		r.refusals.Add(refusal)
	}
	if r.bar != nil {
		r.bar.Describe(fmt.Sprintf("%d rows", total.Rows))
		_ = r.bar.Set64(total.Offset)
	}
}

func (r *importReport) retrying(cause error, wait time.Duration) {
	r.say(fmt.Sprintf("%v; trying again in %s\n", cause, wait.Round(10*time.Millisecond)))
}

func (r *importReport) say(text string) {
	if text != "" {
		r.clear()
		_, _ = io.WriteString(r.out, text)
	}
}

func (r *importReport) clear() {
	if r.bar != nil {
		_ = r.bar.Clear()
	}
}
