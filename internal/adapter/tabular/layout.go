package tabular

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// layout is a plan applied to the columns of one file.
type layout struct {
	columns []string
	// at is the column of each field in present.
	at      [fieldCount]int
	present fieldSet
	// shape is nil when each row states its own type.
	shape *shape
}

func (p *plan) bind(columns []string) (*layout, error) {
	l := &layout{columns: columns}
	var twice fieldSet
	for i, column := range columns {
		for f := range p.feeds(column).all {
			twice |= l.present & setOf(f)
			l.at[f], l.present = i, l.present|setOf(f)
		}
	}
	for f, column := range p.mapped {
		if column != "" && !l.present.has(field(f)) {
			return nil, fmt.Errorf("--map %s=%s: there is no such column; %s", fieldNames[f], column, l.listing())
		}
	}
	if err := l.chooseShape(p); err != nil {
		return nil, err
	}
	if l.shape != nil {
		l.present &= l.shape.fields()
		for f := range (l.shape.required &^ l.present &^ p.isFixed).all {
			return nil, fmt.Errorf("a %s needs %s: name its column with --map %[2]s=COLUMN, or give every row one with --set %[2]s=VALUE; %s",
				l.shape.kind, f, l.listing())
		}
		if err := p.checkUsed(l.shape); err != nil {
			return nil, err
		}
	}
	for f := range (twice & l.present).all {
		return nil, fmt.Errorf("more than one column matches %s; rename one; %s", f, l.listing())
	}
	return l, nil
}

// checkUsed fails on a --map or --set that would do nothing.
func (p *plan) checkUsed(s *shape) error {
	for f := range (everyField &^ s.fields()).all {
		if p.mapped[f] != "" || p.isFixed.has(f) {
			return fmt.Errorf("a %s has no field %s; leave it out of --map and --set, or change --type", s.kind, f)
		}
	}
	return nil
}

func (l *layout) chooseShape(p *plan) (err error) {
	if p.isFixed.has(kind) {
		if l.shape, err = shapeNamed(p.fixed[kind]); err != nil {
			return fmt.Errorf("--type: %w", err)
		}
		return nil
	}
	if l.present.has(kind) {
		return nil
	}
	var fitting []string
	for i := range shapes {
		if shapes[i].telling&(l.present|p.isFixed) != 0 {
			l.shape, fitting = &shapes[i], append(fitting, shapes[i].kind.String())
		}
	}
	switch len(fitting) {
	case 0:
		return errors.New("cannot tell what the rows are: give --type (" + typeChoices + ") and --map FIELD=COLUMN; " + l.listing())
	case 1:
		return nil
	}
	return fmt.Errorf("the columns fit more than one type (%s); choose with --type", strings.Join(fitting, ", "))
}

func (l *layout) listing() string { return "the columns are " + quoteAll(l.columns) }

func quoteAll(names []string) string {
	const shown = 40
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > shown {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(quoted, ", ")
}

// String tells the user what is read and what is not, so that a misspelt
// optional column does not go unnoticed.
func (l *layout) String() string {
	what := "events"
	if l.shape != nil {
		what = l.shape.kind.String() + " events"
	}
	var read []string
	unread := slices.Clone(l.columns)
	for f := range l.present.all {
		read = append(read, f.String()+" from "+quote(l.columns[l.at[f]]))
		unread[l.at[f]] = ""
	}
	text := "reading " + what + ": " + strings.Join(read, ", ")
	if unread = slices.DeleteFunc(unread, func(name string) bool { return name == "" }); len(unread) > 0 {
		text += "\nignoring " + quoteAll(unread)
	}
	return text
}
