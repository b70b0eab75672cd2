package tabular

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"leaderboard/internal/domain/event"
)

// values is an event with each field in its one canonical spelling. An empty
// field is absent.
type values [fieldCount]string

// null is the value of a field that is sent as JSON's null. No text may hold a NUL.
const null = "\x00"

// errRoot marks a referral row without a referrer, which gives no event.
var errRoot = errors.New("has no referrer")

// fatalError is a fault that would recur or mislead on other rows, and so ends the
// import instead of refusing one row.
type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// converter turns rows into events.
type converter struct {
	opts    *Options
	plan    *plan
	src     *source
	isFixed fieldSet
	fixed   values
	times   fieldParser[time.Time]
	// numbers holds a parser for each such field, since columns can differ in notation.
	numbers map[field]*fieldParser[string]
	metrics spellings
	facts   *columnFacts
	// unit is that of the last row's amount or cash.
	unit unit
	// lastTime caches a time as written and as sent, since adjacent rows often share it.
	lastTime [2]string
	// misreads reads amounts as the first release did, to find what it imported.
	misreads bool
	// untagged leaves out tags and metadata, for the same purpose.
	untagged bool
	// unnegated ignores --negate-when, to find what was imported without it.
	unnegated bool
}

func newConverter(opts *Options, p *plan, src *source) (*converter, error) {
	orders := map[string]notations{"": anyOrder, "dmy": dayFirst, "mdy": monthFirst, "ymd": yearFirst}[opts.DateOrder]
	marks := map[string]notations{"": anyMark, "point": decimalPoint, "comma": decimalComma}[opts.Decimal]
	if orders == 0 || marks == 0 {
		return nil, errors.New("--date-order takes dmy, mdy or ymd, and --decimal takes point or comma")
	}
	c := &converter{
		opts: opts, plan: p, src: src, isFixed: p.isFixed, metrics: spellings{},
		times: fieldParser[time.Time]{
			field: occurredAt, parse: calendar{opts.Zone, src.from1904}.parse, allowed: orders,
			advice: "say which with --date-order dmy (day first), mdy (month first) or ymd",
		},
		numbers: map[field]*fieldParser[string]{},
	}
	for f := range numbers.all {
		c.numbers[f] = &fieldParser[string]{
			field: f, parse: parseMeasured, allowed: marks,
			advice: "say which mark is the decimal one with --decimal point or --decimal comma",
		}
	}
	return c, c.parseFixed(p)
}

// parseFixed parses the values of --set. They are typed by hand, so the file's notation
// does not apply to them, and a point is always the decimal mark.
func (c *converter) parseFixed(p *plan) (err error) {
	typed := *c
	typed.numbers = map[field]*fieldParser[string]{}
	typed.src = &source{dialect: jsonValues, each: func(func(*row) error) error { return nil }}
	if p.isFixed.has(id) && p.fixed[id] != "" {
		return errors.New("--set id would give every row the same id; use --id-prefix")
	}
	given := row{values: p.fixed}
	for f, parser := range c.numbers {
		typed.numbers[f] = new(*parser)
		if _, err := event.ParseAmount(p.fixed[f]); err == nil {
			given.numbers |= setOf(f)
		}
	}
	for f := range p.isFixed.all {
		if c.fixed[f], err = typed.value(&given, f); err != nil {
			return fmt.Errorf("--set %w", err)
		}
	}
	return nil
}

// convert fills out from r. Its error refuses the row, unless it is errRoot or
// a fatalError.
func (c *converter) convert(r *row, out *values) (*schema, error) {
	if r.err != nil {
		return nil, r.err
	}
	s, err := c.schemaOf(r)
	if err != nil {
		return nil, err
	}
	*out, c.unit = values{kind: s.kind.String()}, unit{}
	for f := range (s.fields() &^ setOf(kind)).all {
		switch {
		case c.isFixed.has(f):
			out[f] = c.fixed[f]
		case r.values[f] == "", f == referrerID && c.isNoReferrer(r):
		default:
			if out[f], err = c.value(r, f); err != nil {
				return nil, err
			}
		}
	}
	if len(c.src.layout.keys) > 0 {
		if err := c.addKeys(r, s, out); err != nil {
			return nil, err
		}
	}
	for f := range s.required.all {
		switch {
		case out[f] != "", f == occurredAt && out[replaces] != "":
		case s.nullable.has(f) && c.hasColumn(f):
			out[f] = null
		default:
			return nil, c.missing(f)
		}
	}
	if !c.unnegated && c.src.layout.negates(r) {
		negate(out)
	}
	if c.untagged {
		out[tags], out[metadata] = "", ""
	}
	return s, nil
}

// checkFlags refuses an event that the service would, where a flag is the remedy.
func (c *converter) checkFlags(r *row, v *values) error {
	if c.opts.Retract {
		return nil
	}
	if err := event.CheckAvatar(v[avatar]); err != nil {
		return fmt.Errorf("avatar: %w; write the whole address, or import these rows without avatars by --set avatar=", err)
	}
	return checkPlanting(v, c.src.layout.negates(r))
}

func (c *converter) schemaOf(r *row) (*schema, error) {
	if c.src.layout.schema != nil {
		return c.src.layout.schema, nil
	}
	s, err := schemaNamed(strings.TrimSpace(r.values[kind]))
	if err != nil {
		return nil, fmt.Errorf("type: %w; if the column means something else, give --type", err)
	}
	return s, nil
}

func (c *converter) hasColumn(f field) bool {
	return c.src.dialect == jsonValues || c.src.layout.given(c.plan).has(f)
}

func (c *converter) missing(f field) error {
	switch {
	case !c.hasColumn(f):
		return fmt.Errorf("%s: has no column; name one with --map %[1]s=COLUMN", f)
	case f == referrerID:
		return errRoot
	case f == occurredAt:
		return errors.New("occurredAt: is empty, and such an event needs a time; --set occurredAt=VALUE gives every row the same one")
	}
	return fmt.Errorf("%s: is empty", f)
}

func (c *converter) value(r *row, f field) (string, error) {
	written := r.values[f]
	if written == "" {
		return "", nil
	}
	if !utf8.ValidString(written) {
		return "", fatalError{fmt.Errorf("%s: %w", f, notUTF8(written))}
	}
	if c.opts.Encoding != "" && strings.ContainsRune(written, utf8.RuneError) {
		return "", fatalError{fmt.Errorf("%s: %s is not %s text; check --encoding", f, quote(written), c.opts.Encoding)}
	}
	value, err := c.canonical(r, f)
	if err != nil {
		return "", fmt.Errorf("%s: %s %w", f, quote(written), err)
	}
	return value, nil
}

// cleans reports whether cells are rid of what spreadsheets and exporters add.
func (c *converter) cleans() bool { return c.src.dialect != jsonValues && !c.opts.Verbatim }

func (c *converter) clean(cell string) string {
	if c.cleans() {
		return unwrap(cell)
	}
	return cell
}

func (c *converter) cell(r *row, f field) string { return c.clean(r.values[f]) }

func (c *converter) canonical(r *row, f field) (string, error) {
	value, cleaned := c.cell(r, f), c.cleans()
	switch {
	case value == "":
		return "", nil
	case cleaned && r.dates.has(f):
		return "", errors.New("is shown as a date, so a spreadsheet has probably changed what was typed; fix the cell, or keep the number with --verbatim")
	case numbers.has(f):
		return c.amount(r, f, value)
	case f == side:
		return strings.ToLower(value), nil
	case f == status:
		return strings.ToUpper(value), nil
	case lists.has(f):
		return wholeList(value)
	case f == occurredAt:
		return c.time(strings.TrimSpace(value))
	case f == linked:
		return parseBool(value)
	case objectFields.has(f):
		return c.wholeObject(f, value)
	case cleaned && isFormulaError(value):
		return "", errors.New("looks like a missing value; fix the file, or keep it with --verbatim")
	case !cleaned:
		return value, nil
	case f == metric:
		return c.metrics.check(value)
	case !codes.has(f):
		return value, nil
	}
	value, err := c.code(r, f)
	switch {
	case err != nil || !identifiers.has(f):
		return value, err
	// --retract is how such an id is undone.
	case r.numbers.has(f) && len(value) > sheetDigits && isDigits(value) && !c.opts.Retract:
		return "", errors.New("is stored as a number, of which Excel keeps 15 digits; export the column as text, or keep it with --verbatim")
	}
	return value, checkID(value)
}

// givesEvent converts a row into v, and reports whether the row is selected and sound.
// A referral without a referrer is, and v then has its member.
func (c *converter) givesEvent(r *row, v *values) bool {
	_, err := c.convert(r, v)
	return (err == nil || errors.Is(err, errRoot)) && c.src.layout.selects(r)
}
