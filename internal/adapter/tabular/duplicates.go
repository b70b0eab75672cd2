package tabular

import (
	"context"
	"maps"
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/wire"
)

// duplicates finds the rows that the service already has but that were
// since superseded or retracted, so that an import does not report success for a
// file that had no effect.
type duplicates struct {
	service Service
	opts    *Options
	// superseded holds each subject's last row so far, if it has a generated id
	// and another import superseded it. A change from any other source is kept.
	superseded map[subject]sentRow
	// movedFrom holds the dated referrals that another import's move has ended.
	movedFrom []sentRow
	position  int64
	// retracted holds the ids that the file itself retracts, and those of their chains.
	retracted map[string]bool
}

// review checks a batch that has been sent. It refuses the rows that --retract
// undid, and new replacements of a retracted score.
func (d *duplicates) review(ctx context.Context, b *batch, receipt *wire.Receipt) error {
	for _, row := range b.sent {
		if row.retracts != "" {
			d.retracted[row.retracts] = true
		}
		if row.replaces != "" && (d.retracted[row.replaces] || d.retracted[row.id]) {
			d.retracted[row.replaces], d.retracted[row.id] = true, true
		}
	}
	// A new row with a time can lose to one above it, since equal times go by id.
	mayTie := slices.ContainsFunc(b.sent, func(row sentRow) bool { return row.subject.at != "" && !row.ownID })
	if receipt.Duplicates == 0 && receipt.Retracted == 0 && len(d.superseded) == 0 && !mayTie {
		return nil
	}
	if err := d.findSuperseded(ctx, b.sent); err != nil || receipt.Retracted == 0 {
		return err
	}
	undone, err := d.findUndone(ctx, b.sent)
	b.refuse(undone)
	uncount(len(undone), &receipt.Duplicates, &receipt.Accepted)
	void := d.findVoid(b, receipt.Void)
	b.refuse(void)
	receipt.Accepted -= len(void)
	receipt.Retracted = max(0, receipt.Retracted-len(undone)-len(void))
	return err
}

// findVoid returns the new replacements that count for nothing, unless the file
// itself retracts them or they are refused already.
func (d *duplicates) findVoid(b *batch, indexes []int) (void []Refusal) {
	for i, row := range b.sent {
		_, isVoid := slices.BinarySearch(indexes, i)
		if isVoid && row.replaces != "" && !d.retracted[row.id] && !slices.ContainsFunc(b.refusals, func(r Refusal) bool { return r.Line == row.line }) {
			void = append(void, Refusal{Line: row.line, Message: "counts for nothing, because the score that it replaces was retracted, which is final; " +
				"to count it, import it with a new id and without replaces"})
		}
	}
	return void
}

// uncount subtracts rows from the counts, from duplicates first: a receipt does
// not say which rows were duplicates, and these nearly always were.
func uncount(rows int, duplicates, accepted *int) {
	repeated := min(rows, *duplicates)
	*duplicates -= repeated
	*accepted -= rows - repeated
}

func (d *duplicates) findSuperseded(ctx context.Context, sent []sentRow) error {
	var rows []sentRow
	var events []lineEvent
	for _, row := range sent {
		if row.subject != (subject{}) || row.referred != "" {
			rows, events = append(rows, row), append(events, row.lineEvent)
		}
	}
	found, err := lookUp(ctx, d.service, d.opts, events)
	if err != nil {
		return err
	}
	d.position = max(d.position, found.Position)
	for _, move := range found.Moves {
		row := rows[move.Index]
		if row.at != "" && found.States[move.Index] != query.EventUnknown && generatedID.MatchString(move.Replaces) {
			row.object = slices.Clone(row.object)
			d.movedFrom = append(d.movedFrom, row)
		}
	}
	for i, row := range rows {
		switch state := found.States[i]; {
		case state == query.EventSuperseded && isRestated(row, found.SupersededBy[i]):
			row.object = slices.Clone(row.object)
			d.superseded[row.subject] = row
		case state != query.EventUnknown:
			delete(d.superseded, row.subject)
		}
	}
	return nil
}

// findUndone returns the rows that --retract undid. Other retractions, such as
// refunds, are no reason for a later import of the same orders to fail.
func (d *duplicates) findUndone(ctx context.Context, sent []sentRow) (undone []Refusal, err error) {
	var object jx.Writer
	var events []lineEvent
	for _, row := range sent {
		events = append(events, row.lineEvent, lineEvent{row.line, slices.Clone(encodeRetraction(&object, row.id))})
	}
	found, err := lookUp(ctx, d.service, d.opts, events)
	if err != nil {
		return nil, err
	}
	for i, row := range sent {
		if found.States[2*i] != query.EventUnknown && found.States[2*i+1] != query.EventUnknown {
			delete(d.superseded, row.subject)
			undone = append(undone, Refusal{Line: row.line, Message: "was retracted, which is final; to count it again, import it with a new --id-prefix"})
		}
	}
	return undone, nil
}

// isRestated reports whether a superseded row is to be sent again or refused, and not
// taken for a duplicate.
func isRestated(row sentRow, supersededBy string) bool {
	if row.referred != "" {
		return !row.ownID || row.replaces == "" && generatedID.MatchString(supersededBy)
	}
	return !row.ownID && generatedID.MatchString(supersededBy)
}

// takeMoves removes the referrals that no longer hold, and returns them.
func (d *duplicates) takeMoves() (rows []*heldRow) {
	for about, row := range d.superseded {
		if row.referred != "" && row.replaces == "" {
			rows = append(rows, &heldRow{sentRow: row, duplicate: true, refusal: "referrerId: the member has been moved to another referrer (referrer_conflict)"})
			delete(d.superseded, about)
		}
	}
	for _, row := range d.movedFrom {
		rows = append(rows, &heldRow{sentRow: row, duplicate: true})
	}
	return rows
}

// restatements returns the superseded rows as new events, to send after the whole file.
func (d *duplicates) restatements() (events []lineEvent) {
	for _, row := range slices.SortedFunc(maps.Values(d.superseded), func(a, b sentRow) int { return a.line - b.line }) {
		events = append(events, lineEvent{row.line, withID(row, restatementID(row.id, d.position))})
	}
	return events
}
