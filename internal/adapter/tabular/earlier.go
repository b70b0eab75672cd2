package tabular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/query"
)

// checkZone fails if the file was imported with its times read in another zone.
// A generated id holds the row's instant, so each row would count a second time.
func (c *converter) checkZone(ctx context.Context, service Service) error {
	for _, zone := range c.opts.OtherZones {
		opts := *c.opts
		opts.Zone = zone
		other, err := newConverter(&opts, c.plan, c.src)
		if err != nil {
			return err
		}
		line, err := (&comparison{chosen: c, other: other, service: service, everyRow: c.opts.ZoneStated}).run(ctx)
		if err != nil {
			return err
		}
		if line != 0 {
			return fmt.Errorf("line %d was imported with its time read in %s, and in %s it would be another event; "+
				"give --time-zone %[2]s, or first undo that import with --time-zone %[2]s --retract", line, zone, c.opts.Zone)
		}
	}
	return nil
}

// mayBeMisread reports an amount that the first release read otherwise. It took 100.-
// for negative and a workbook's duration for days. Where a number was like 1.125, it
// took a workbook's for text, and a JSON string for a number.
func (c *converter) mayBeMisread(r *row) bool {
	if r.durations.has(amount) || hasNoCents(r.values[amount]) {
		return true
	}
	number := r.numbers.has(amount)
	if (c.src.dialect != sheetCells || !number) && (c.src.dialect != jsonValues || number) {
		return false
	}
	_, _, err := parseNumber(r.values[amount], anyMark)
	return errors.Is(err, errAmbiguous) && strings.Contains(r.values[amount], ".")
}

// checkAmounts fails if the file was imported with amounts misread, since the right
// ones would count beside them. --retract instead goes on to read them the same way.
func (c *converter) checkAmounts(ctx context.Context, service Service) error {
	other := *c
	other.misreads = true
	line, err := (&comparison{chosen: c, other: &other, service: service}).run(ctx)
	if err != nil || line == 0 {
		return err
	}
	if c.opts.Retract {
		c.misreads = true
		return nil
	}
	return errors.New("an earlier version imported this file and misread some of its amounts; " +
		"undo that import with --retract, then import the file with a new --id-prefix")
}

// tagSample is about how many rows checkTags looks up.
const tagSample = 2000

// checkTags fails if the file was imported without its tags and metadata. A generated
// id holds them, so each row would count a second time.
func (c *converter) checkTags(ctx context.Context, service Service, taggedRows int) error {
	other := *c
	other.untagged = true
	line, err := (&comparison{chosen: c, other: &other, service: service, skip: taggedRows / tagSample}).run(ctx)
	if err != nil || line == 0 {
		return err
	}
	return fmt.Errorf("line %d was imported without its tags and metadata, and with them it would count again; "+
		"leave them out with --set tags= --set metadata=, or add --retract to that command and then import the file with them", line)
}

// checkNegated fails if a row that --negate-when matches was imported without it. The
// two events would cancel out, and the row would count for nothing.
func (c *converter) checkNegated(ctx context.Context, service Service) error {
	other := *c
	other.unnegated = true
	// Without its sign a refund can equal a sale, which accounts for one such event.
	var counted idGenerator
	var v values
	err := c.src.each(func(r *row) error {
		_, err := c.convert(r, &v)
		if err == nil && v[id] == "" && !c.src.layout.negates(r) {
			counted.next(&v)
		}
		return nil
	})
	if err != nil {
		return err
	}
	line, err := (&comparison{chosen: c, other: &other, service: service, otherIDs: &counted}).run(ctx)
	if err != nil || line == 0 {
		return err
	}
	return fmt.Errorf("line %d was imported without --negate-when, and counts for its member; "+
		"undo that import with --retract and without --negate-when, then import the file with a new --id-prefix; "+
		"if that was an identical row of another file, give only the new --id-prefix", line)
}

// comparison asks the service for the rows that two converters read differently.
type comparison struct {
	chosen, other *converter
	service       Service
	// everyRow wants every such row stored as other reads it. It is for a zone that
	// the user stated, since two different rows can be as far apart as the zones.
	everyRow bool
	// skip is how many rows to pass over after each one that is asked about.
	skip int
	// otherIDs, if set, numbers the rows as other reads them. Otherwise each is taken
	// for the first of its identical rows.
	otherIDs *idGenerator

	// asked holds each row twice: as chosen reads it, then as other does.
	asked  []lineEvent
	object jx.Writer
	// found is the first line that is stored only as other reads it.
	found int
}

// run returns a line that shows the earlier import, or 0.
func (c *comparison) run(ctx context.Context) (line int, err error) {
	skipping := 0
	err = c.chosen.src.each(func(r *row) error {
		if skipping > 0 {
			skipping--
		} else if c.chosen.src.layout.selects(r) && c.add(r) {
			skipping = c.skip
		}
		if len(c.asked) < c.chosen.opts.MaxEvents {
			return nil
		}
		return c.ask(ctx)
	})
	if err == nil {
		err = c.ask(ctx)
	}
	if errors.Is(err, errStop) {
		err = nil
	}
	return c.found, err
}

// add skips a row that cannot be read, which the import then reports.
func (c *comparison) add(r *row) (added bool) {
	var pair [2]values
	for i, reading := range [...]*converter{c.chosen, c.other} {
		if _, err := reading.convert(r, &pair[i]); err != nil || pair[i][id] != "" && !c.other.misreads {
			return false
		}
	}
	if pair[0] == pair[1] {
		return false
	}
	if c.otherIDs != nil {
		pair[1][id] = c.otherIDs.next(&pair[1])
	}
	for i := range pair {
		v := &pair[i]
		stem, _ := appendStem(nil, v)
		v[id] = cmp.Or(v[id], string(stem)+"1") // the first of the rows identical to v
		v.prefixIDs(c.chosen.opts.IDPrefix)
		c.asked = append(c.asked, lineEvent{r.line, slices.Clone(encode(&c.object, v))})
	}
	return true
}

// ask returns errStop once the answer is known.
func (c *comparison) ask(ctx context.Context) error {
	found, err := lookUp(ctx, c.service, c.chosen.opts, c.asked)
	if err != nil {
		return err
	}
	for i := 0; i < len(c.asked); i += 2 {
		chosen, other := found.States[i], found.States[i+1]
		// A file that was undone can be imported afresh in another zone, where all its
		// ids change. With other amounts only some do.
		imported := other != query.EventUnknown && (other != query.EventRetracted || c.other.misreads)
		switch {
		case c.everyRow && other == query.EventUnknown:
			c.found = 0
			return errStop
		case imported && chosen == query.EventUnknown && c.found == 0:
			c.found = c.asked[i].line
		}
	}
	c.asked = c.asked[:0]
	if c.found != 0 && !c.everyRow {
		return errStop
	}
	return nil
}

// checkEarlierImports fails if sending the file would count a row twice, or cancel
// more than the file holds.
func (c *converter) checkEarlierImports(ctx context.Context, found *survey, service Service) error {
	if err := c.checkReplaced(); err != nil {
		return err
	}
	if err := c.checkZone(ctx, service); err != nil {
		return err
	}
	if found.tagged > 0 {
		if err := c.checkTags(ctx, service, found.tagged); err != nil {
			return err
		}
	}
	if found.negated > 0 && !c.opts.Retract {
		if err := c.checkNegated(ctx, service); err != nil {
			return err
		}
	}
	if found.hasMisread {
		return c.checkAmounts(ctx, service)
	}
	return nil
}
