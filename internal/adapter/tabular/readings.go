package tabular

import (
	"errors"
	"fmt"
	"strings"
)

// readings is a set of conventions under which a value can be read.
type readings uint8

const (
	dayFirst readings = 1 << iota
	monthFirst
	yearFirst
	decimalPoint
	decimalComma

	anyOrder = dayFirst | monthFirst | yearFirst
	anyMark  = decimalPoint | decimalComma
)

// errAmbiguous says that the allowed readings give a value different meanings.
var errAmbiguous = errors.New("can be read in more than one way")

// convention reads one field's values, in a file that may write them in any of
// several ways.
type convention[T comparable] struct {
	field field
	// parse returns the one meaning of text under the allowed readings, and
	// those of them that fit it.
	parse   func(text string, allowed readings) (T, readings, error)
	allowed readings
	// usual settles a value when nothing in the file does; 0 leaves it open.
	usual readings
	// advice names the flag that settles a value.
	advice string

	// shown is what the file's values agree on, once surveyed.
	shown    readings
	surveyed bool
}

// read parses text. At the first value that could mean two things, it reads the
// whole file for values that can mean only one, so that the result does not
// depend on the order of the rows. If that leaves a doubt, the import halts.
func (c *convention[T]) read(text string, src *source) (T, error) {
	value, _, err := c.parse(text, c.allowed)
	if !errors.Is(err, errAmbiguous) {
		return value, err
	}
	if !c.surveyed {
		if err := c.survey(src); err != nil {
			return value, halt{err}
		}
	}
	for _, allowed := range [...]readings{c.shown, c.shown & c.usual} {
		if value, _, err := c.parse(text, allowed); err == nil {
			return value, nil
		}
	}
	return value, halt{fmt.Errorf("%w; %s", errAmbiguous, c.advice)}
}

// survey passes over stored numbers, which say nothing of how text is written.
func (c *convention[T]) survey(src *source) error {
	c.shown, c.surveyed = c.allowed, true
	return src.each(func(r *row) error {
		if _, fits, _ := c.parse(strings.TrimSpace(unwrap(r.values[c.field])), c.allowed); fits != 0 && r.flaw == nil && !r.numbers.has(c.field) {
			c.shown &= fits
		}
		return nil
	})
}

// agreement collects what each reading makes of one value.
type agreement[T comparable] struct {
	value  T
	fits   readings
	differ bool
}

func (a *agreement[T]) add(reading readings, value T) {
	a.differ = a.differ || a.fits != 0 && value != a.value
	a.value, a.fits = value, a.fits|reading
}

// result gives unreadable when no reading fits.
func (a *agreement[T]) result(unreadable error) (T, readings, error) {
	switch {
	case a.fits == 0:
		return a.value, 0, unreadable
	case a.differ:
		return a.value, a.fits, errAmbiguous
	}
	return a.value, a.fits, nil
}

// halt is a fault that would recur or mislead on other rows, and so ends the
// import instead of refusing one row.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }
