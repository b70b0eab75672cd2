package tabular

import (
	"errors"
	"fmt"
	"strings"
)

// notations is a set of ways to write a value: orders of a date, or decimal marks.
type notations uint8

const (
	dayFirst notations = 1 << iota
	monthFirst
	yearFirst
	decimalPoint
	decimalComma

	anyOrder = dayFirst | monthFirst | yearFirst
	anyMark  = decimalPoint | decimalComma
)

// errAmbiguous says that the allowed notations give a value different meanings.
var errAmbiguous = errors.New("can be read in more than one way")

// fieldParser parses one field's values, and works out the file's notation.
type fieldParser[T comparable] struct {
	field field
	// parse returns the one meaning of text under the allowed notations, and
	// those of them that fit it.
	parse   func(text string, allowed notations) (T, notations, error)
	allowed notations
	// usual is the notation to assume when the file shows none; 0 assumes none.
	usual notations
	// advice names the flag that gives the notation.
	advice string

	// shown is the notations that fit every value in the file, once surveyed.
	shown    notations
	surveyed bool
}

// read parses text. At the first value that could mean two things, it reads the
// whole file for values that can mean only one, so that the result does not
// depend on the order of the rows. If that leaves a doubt, the import ends.
func (p *fieldParser[T]) read(text string, src *source) (T, error) {
	value, _, err := p.parse(text, p.allowed)
	if !errors.Is(err, errAmbiguous) {
		return value, err
	}
	if !p.surveyed {
		if err := p.survey(src); err != nil {
			return value, fatalError{err}
		}
	}
	for _, allowed := range [...]notations{p.shown, p.shown & p.usual} {
		if value, _, err := p.parse(text, allowed); err == nil {
			return value, nil
		}
	}
	return value, fatalError{fmt.Errorf("%w; %s", errAmbiguous, p.advice)}
}

// survey finds shown. It skips stored numbers, which have no notation.
func (p *fieldParser[T]) survey(src *source) error {
	p.shown, p.surveyed = p.allowed, true
	return src.each(func(r *row) error {
		if _, fits, _ := p.parse(strings.TrimSpace(unwrap(r.values[p.field])), p.allowed); fits != 0 && r.err == nil && !r.numbers.has(p.field) {
			p.shown &= fits
		}
		return nil
	})
}

// agreement collects what one value means under each notation that can read it.
type agreement[T comparable] struct {
	allowed, fits notations
	value         T
	// excluded says that a notation outside allowed can read it.
	differ, excluded bool
}

func (a *agreement[T]) add(notation notations, value T) {
	if a.allowed&notation == 0 {
		a.excluded = true
		return
	}
	a.differ = a.differ || a.fits != 0 && value != a.value
	a.value, a.fits = value, a.fits|notation
}

// result fails with errUnreadable if no notation can read the value, and with
// errExcluded if none of the allowed ones can.
func (a *agreement[T]) result(errUnreadable, errExcluded error) (T, notations, error) {
	switch {
	case a.fits == 0 && a.excluded:
		return a.value, 0, errExcluded
	case a.fits == 0:
		return a.value, 0, errUnreadable
	case a.differ:
		return a.value, a.fits, errAmbiguous
	}
	return a.value, a.fits, nil
}
