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
	// schema is nil when each row states its own type.
	schema *schema
}

func (p *plan) bind(columns []string) (*layout, error) {
	l := &layout{columns: columns}
	var twice fieldSet
	for i, column := range columns {
		for f := range p.fieldsOf(column).all {
			twice |= l.present & setOf(f)
			l.at[f], l.present = i, l.present|setOf(f)
		}
	}
	for f, column := range p.mapped {
		if column != "" && !l.present.has(field(f)) {
			return nil, fmt.Errorf("--map %s=%s: there is no such column; %s", fieldNames[f], column, l.listing())
		}
	}
	if err := l.chooseSchema(p); err != nil {
		return nil, err
	}
	if l.schema != nil {
		l.present &= l.schema.fields()
		given := l.present | p.isFixed
		if given.has(replaces) {
			given |= setOf(occurredAt) // A replacement takes its target's.
		}
		for f := range (l.schema.required &^ given).all {
			return nil, fmt.Errorf("a %s needs %s: name its column with --map %[2]s=COLUMN, or give every row one with --set %[2]s=VALUE; %s",
				l.schema.kind, f, l.listing())
		}
		if err := p.checkUsed(l.schema); err != nil {
			return nil, err
		}
	}
	for f := range (twice & l.present).all {
		return nil, fmt.Errorf("more than one column matches %s; rename one; %s", f, l.listing())
	}
	return l, nil
}

// checkUsed fails on a --map or --set that would do nothing.
func (p *plan) checkUsed(s *schema) error {
	for f := range (everyField &^ s.fields()).all {
		if p.mapped[f] != "" || p.isFixed.has(f) {
			return fmt.Errorf("a %s has no field %s; leave it out of --map and --set, or change --type", s.kind, f)
		}
	}
	return nil
}

func (l *layout) chooseSchema(p *plan) (err error) {
	if p.isFixed.has(kind) {
		if l.schema, err = schemaNamed(p.fixed[kind]); err != nil {
			return fmt.Errorf("--type: %w", err)
		}
		return nil
	}
	if l.present.has(kind) {
		return nil
	}
	var fitting []string
	for i := range schemas {
		if schemas[i].identifying&(l.present|p.isFixed) != 0 {
			l.schema, fitting = &schemas[i], append(fitting, schemas[i].kind.String())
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
	if l.schema != nil {
		what = l.schema.kind.String() + " events"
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
