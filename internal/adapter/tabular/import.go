// Package tabular turns files as people save them into events: CSV and its
// relatives, space-aligned text, xlsx, JSON and JSON Lines.
//
// It never guesses between two meanings. A value that the rest of the file leaves
// ambiguous ends the import, with the name of the flag to give. Every event's id
// follows from the file and the options alone, so running an import again, in
// whole or after an interruption, adds only what is missing.
package tabular

import (
	"context"
	"errors"
	"fmt"
	"time"

	"leaderboard/internal/app/wire"
	"leaderboard/internal/domain/event"
)

// Service is where events go.
type Service interface {
	// Send delivers a JSON array of events, and does not keep the slice.
	// An error ends the import; rejected events are not one.
	Send(ctx context.Context, events []byte) (wire.Receipt, error)
	// LookUp takes the same array, and stores nothing.
	LookUp(ctx context.Context, events []byte) (wire.Findings, error)
}

// Options say how to read a file. Messages call them by the import command's
// flags.
type Options struct {
	Type string
	// Map gives the column of a field, and Set its value in every row.
	Map, Set map[string]string
	// Where selects rows, and NegateWhen those that count against their member. Each
	// is COLUMN=VALUE or COLUMN!=VALUE.
	Where, NegateWhen []string
	IDPrefix          string
	// Retract cancels the events instead of adding them.
	Retract bool

	Encoding, Sheet string
	// NoHeader names the columns 1, 2, 3 and takes the first row as data.
	NoHeader bool
	// DateOrder is dmy, mdy, ymd or empty; Decimal is point, comma or empty.
	DateOrder, Decimal string
	// Verbatim takes ids as they are written, however unlikely.
	Verbatim bool
	// NoReferrer lists the referrers that mark a root.
	NoReferrer []string

	// Zone is for times that state none. It and the limits are required.
	Zone                    *time.Location
	MaxEvents, MaxBodyBytes int
	// ZoneStated says that the user chose Zone. OtherZones are those in which an
	// earlier import may have read the same file.
	ZoneStated bool
	OtherZones []*time.Location
	// LatestMetrics are those for which the order of scores with one time matters.
	LatestMetrics []string
	// EndedPeriods are those that a referral without a time does not reach.
	EndedPeriods []wire.EndedPeriods
	// Admin is for an export of events. Other files do without it.
	Admin Administrator
}

// Watcher follows an import. Its calls come one at a time.
type Watcher interface {
	// Started describes which column supplies which field. size is the Offset at
	// which the file ends, or 0 if that is unknown.
	Started(layout string, size int64)
	// Surveyed sums the file up, before anything is sent.
	Surveyed(preview string)
	// Delivered follows each batch, with its refusals and the totals so far.
	Delivered(refusals []Refusal, total Summary)
}

// Refusal is a row that gave no event.
type Refusal struct {
	Line    int
	Message string
}

func byLine(a, b Refusal) int { return a.Line - b.Line }

// Summary counts the rows that have been dealt with. Rows is the sum of the
// five counts after it.
type Summary struct {
	Rows, Accepted, Duplicates, Roots, Skipped, Refused int
	// Moved counts the accepted rows that changed a member's referrer.
	Moved int
	// Retracted counts the accepted and duplicate rows that a retraction cancels.
	Retracted int
	// Offset is roughly how far into the file they reach.
	Offset int64
}

const maxPrefixBytes = 64

// Import sends the rows of the file at path, in order. The summary holds what
// was done even when there is an error.
func Import(ctx context.Context, path string, opts Options, to Service, watcher Watcher) (total Summary, err error) {
	if opts.IDPrefix != "" {
		if err := event.CheckName(opts.IDPrefix, maxPrefixBytes); err != nil {
			return total, fmt.Errorf("--id-prefix %w", err)
		}
	}
	if opts.Zone == nil || opts.MaxEvents < 1 || opts.MaxBodyBytes < 1 {
		return total, errors.New("the time zone or the batch limits are unknown")
	}
	p, err := newPlan(&opts)
	if err != nil {
		return total, err
	}
	err = withSource(ctx, path, &opts, p, func(src *source) error {
		if src.exported != nil {
			total, err = loadExport(ctx, src, &opts, to, watcher)
			return err
		}
		if s := src.layout.schema; opts.Retract && s != nil && !s.retractable() {
			return errNotRetractable(s)
		}
		c, err := newConverter(&opts, p, src)
		if err != nil {
			return err
		}
		watcher.Started(src.layout.String(), src.size)
		found, err := surveyFile(c)
		if err != nil {
			return err
		}
		watcher.Surveyed(found.preview(src.layout, &opts))
		if err := c.checkEarlierImports(ctx, found, to); err != nil {
			return err
		}
		total, err = sendRows(ctx, c, found, to, watcher)
		return err
	})
	if err != nil && ctx.Err() != nil {
		return total, fmt.Errorf("interrupted: %w", ctx.Err())
	}
	return total, err
}
