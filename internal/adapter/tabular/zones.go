package tabular

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/query"
)

// checkZone fails if the file was imported with its times read in another zone.
// A generated id holds the row's instant, so each row would count a second time.
func (c *converter) checkZone(ctx context.Context, p *plan, service Service) error {
	for _, zone := range c.opts.OtherZones {
		opts := *c.opts
		opts.Zone = zone
		other, err := newConverter(&opts, p, c.src)
		if err != nil {
			return err
		}
		line, err := (&zoneComparison{chosen: c, other: other, service: service}).run(ctx)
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

// zoneComparison asks the service for the rows that two zones read differently.
type zoneComparison struct {
	chosen, other *converter
	service       Service

	// asked holds each row twice: read in the chosen zone, then in the other.
	asked  []lineEvent
	object jx.Writer
	// found is the first line that is stored only as the other zone reads it.
	found int
}

// run returns a line that shows the earlier import, or 0. Two different rows can
// be as far apart as the zones, so a zone that the user stated is refused only
// when every row is stored under the other one.
func (z *zoneComparison) run(ctx context.Context) (line int, err error) {
	err = z.chosen.src.each(func(r *row) error {
		z.add(r)
		if len(z.asked) < z.chosen.opts.MaxEvents {
			return nil
		}
		return z.ask(ctx)
	})
	if err == nil {
		err = z.ask(ctx)
	}
	if errors.Is(err, errStop) {
		err = nil
	}
	return z.found, err
}

// add skips a row that cannot be read, which the import then reports.
func (z *zoneComparison) add(r *row) {
	var pair [2]values
	for i, c := range [...]*converter{z.chosen, z.other} {
		if _, err := c.convert(r, &pair[i]); err != nil || pair[i][id] != "" {
			return
		}
	}
	if pair[0] == pair[1] {
		return
	}
	for i := range pair {
		v := &pair[i]
		stem, _ := appendStem(nil, v)
		v[id] = string(stem) + "1" // the first of the rows identical to v
		v.prefixIDs(z.chosen.opts.IDPrefix)
		z.asked = append(z.asked, lineEvent{r.line, slices.Clone(encode(&z.object, v))})
	}
}

// ask returns errStop once the answer is known.
func (z *zoneComparison) ask(ctx context.Context) error {
	found, err := lookUp(ctx, z.service, z.chosen.opts, z.asked)
	if err != nil {
		return err
	}
	stated := z.chosen.opts.ZoneStated
	for i := 0; i < len(z.asked); i += 2 {
		chosen, other := found.States[i], found.States[i+1]
		switch inForce := other == query.EventStored || other == query.EventSuperseded; {
		case stated && other == query.EventUnknown:
			z.found = 0
			return errStop
		case inForce && chosen == query.EventUnknown && z.found == 0:
			z.found = z.asked[i].line
		}
	}
	z.asked = z.asked[:0]
	if z.found != 0 && !stated {
		return errStop
	}
	return nil
}
