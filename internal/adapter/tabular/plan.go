package tabular

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// plan is what the options say about where each field comes from.
type plan struct {
	// mapped holds the column named for a field, and fixed the value given.
	mapped, fixed [fieldCount]string
	isFixed       fieldSet
}

func newPlan(opts *Options) (*plan, error) {
	p := &plan{}
	mapped, err := byField("--map", opts.Map, &p.mapped)
	if err != nil {
		return nil, err
	}
	if p.isFixed, err = byField("--set", opts.Set, &p.fixed); err != nil {
		return nil, err
	}
	if opts.Type != "" {
		p.fixed[kind], p.isFixed = opts.Type, p.isFixed|setOf(kind)
	}
	for f := range mapped.all {
		if p.isFixed.has(f) {
			return nil, fmt.Errorf("%s has both a column and a fixed value; give it one", f)
		}
		if fold(p.mapped[f]) == "" {
			return nil, fmt.Errorf("--map %s= names no column", f)
		}
	}
	return p, nil
}

func byField(flag string, pairs map[string]string, into *[fieldCount]string) (given fieldSet, err error) {
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		f, known := fieldNamed(name)
		if !known {
			return 0, fmt.Errorf("%s: %s is not a field; write %s FIELD=…, where FIELD is one of %s",
				flag, quote(name), flag, strings.Join(fieldNames[:], ", "))
		}
		if given.has(f) {
			return 0, fmt.Errorf("%s: %s is given twice", flag, f)
		}
		into[f], given = strings.TrimSpace(pairs[name]), given|setOf(f)
	}
	return given, nil
}

// feeds returns the fields that a column supplies. One named in --map is not
// also matched by name.
func (p *plan) feeds(column string) (set fieldSet) {
	name := fold(column)
	for f := range fieldCount {
		if p.mapped[f] != "" && fold(p.mapped[f]) == name {
			set |= setOf(f)
		}
	}
	if f, known := fieldNamed(name); known && set == 0 && p.mapped[f] == "" && !p.isFixed.has(f) {
		return setOf(f)
	}
	return set
}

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
