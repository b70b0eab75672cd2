package tabular

import (
	"context"
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/wire"
)

// batch is a run of rows, ready to send.
type batch struct {
	events array
	sent   []sentRow
	// ownerChecks is for --retract. An id read from a column may belong to some other
	// event, which must not be cancelled. So the row's own event is sent first,
	// and the service rejects it if its id has other content.
	ownerChecks array
	targets     []target

	rows, skipped int
	roots         []rootRow
	refusals      []Refusal
	offset        int64
}

// newBatch makes room at once for a batch of a file that has some rows. Rows in sent point
// into the array, so one that grew would keep each of its earlier sizes in memory.
func newBatch(opts *Options, rows int) *batch {
	const usualEventBytes = 256
	rows = min(rows, opts.MaxEvents)
	return &batch{events: array{json: make([]byte, 0, min(rows*usualEventBytes, opts.MaxBodyBytes))}, sent: make([]sentRow, 0, rows)}
}

// target is an event to retract.
type target struct {
	line int
	id   string
	// ownerCheck is its index in the batch's ownerChecks, or -1.
	ownerCheck int
}

func (b *batch) reset() {
	b.events.reset()
	b.ownerChecks.reset()
	b.sent = b.sent[:0]
	b.targets, b.refusals, b.roots, b.rows, b.skipped = b.targets[:0], b.refusals[:0], b.roots[:0], 0, 0
}

// deliver sends the batch and adds the service's refusals to its own, by line.
func (b *batch) deliver(ctx context.Context, to Service) (wire.Receipt, error) {
	checked, notOwned, err := b.ownerChecks.send(ctx, to)
	if err != nil {
		return wire.Receipt{}, err
	}
	rejected := map[int]bool{}
	for _, r := range checked.Rejected {
		rejected[r.Index] = true
	}
	var object jx.Writer
	for _, t := range b.targets {
		if !rejected[t.ownerCheck] {
			b.events.add(t.line, encodeRetraction(&object, t.id))
		}
	}
	receipt, refused, err := b.events.send(ctx, to)
	b.refuse(append(notOwned, refused...))
	return receipt, err
}

func (b *batch) refuse(more []Refusal) {
	b.refusals = append(b.refusals, more...)
	slices.SortStableFunc(b.refusals, byLine)
}

// sentRow is a row of a batch that gave an event.
type sentRow struct {
	// The event's object is a slice of the batch's array.
	lineEvent
	id                 string
	subject            subject
	ownID              bool
	replaces, retracts string
	// referred is a referral's member, and at is the row's time.
	referred, at string
}
