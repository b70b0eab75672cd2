package tabular

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-faster/jx"
)

// checkZone fails if the file was imported with its times read in another zone.
// A generated id holds the row's instant, so each row would count a second time.
func (c *converter) checkZone(ctx context.Context, p *plan, service Service) error {
	for _, zone := range c.opts.OtherZones {
		opts := *c.opts
		opts.Zone = zone
		then, err := newConverter(&opts, p, c.src)
		if err != nil {
			return err
		}
		line, err := (&zoneComparison{now: c, then: then, service: service}).run(ctx)
		if err != nil {
			return err
		}
		if line != 0 {
			return zoneError(line, zone, c.opts.Zone)
		}
	}
	return nil
}

func zoneError(line int, then, now *time.Location) error {
	return fmt.Errorf("line %d was imported with its time read in %s, and in %s it would be another event; "+
		"give --time-zone %[2]s, or first undo that import with --time-zone %[2]s --retract", line, then, now)
}

// zoneComparison asks the service for the rows that two zones read differently.
type zoneComparison struct {
	now, then *converter
	service   Service

	// asked holds each row as read now, and then as read in the other zone.
	asked  []lineEvent
	object jx.Writer
	// found is the first line that is stored only as the other zone reads it.
	found int
}

// run returns a line that shows the earlier import, or 0. Two different rows can
// be as far apart as the zones, so a zone that the user stated is doubted only
// when every row is stored under the other one.
func (z *zoneComparison) run(ctx context.Context) (line int, err error) {
	err = z.now.src.each(func(r *row) error {
		z.add(r)
		if len(z.asked) < z.now.opts.MaxEvents {
			return nil
		}
		return z.ask(ctx)
	})
	if err == nil {
		err = z.ask(ctx)
	}
	if errors.Is(err, errEnough) {
		err = nil
	}
	return z.found, err
}

// add passes over a row that cannot be read, which the import then reports.
func (z *zoneComparison) add(r *row) {
	var readings [2]values
	for i, c := range [...]*converter{z.now, z.then} {
		if _, err := c.convert(r, &readings[i]); err != nil || readings[i][id] != "" {
			return
		}
	}
	if readings[0] == readings[1] {
		return
	}
	for i := range readings {
		v := &readings[i]
		v[id] = firstID(v)
		v.prefixIDs(z.now.opts.IDPrefix)
		z.asked = append(z.asked, lineEvent{r.line, slices.Clone(encode(&z.object, v))})
	}
}

// ask returns errEnough once the answer is known.
func (z *zoneComparison) ask(ctx context.Context) error {
	found, err := lookUp(ctx, z.service, z.now.opts, z.asked)
	if err != nil {
		return err
	}
	stated := z.now.opts.ZoneStated
	for i := 0; i < len(z.asked); i += 2 {
		now, then := found.States[i], found.States[i+1]
		switch stands := then == Stored || then == Superseded; {
		case stated && then == Unknown:
			z.found = 0
			return errEnough
		case stands && now == Unknown && z.found == 0:
			z.found = z.asked[i].line
		}
	}
	z.asked = z.asked[:0]
	if z.found != 0 && !stated {
		return errEnough
	}
	return nil
}
