package tabular

import (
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

// fieldsOf returns the fields that a column supplies. One named in --map is not
// also matched by name.
func (p *plan) fieldsOf(column string) (set fieldSet) {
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
