package tabular

import (
	"cmp"
	"context"
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/query"
	"leaderboard/internal/app/wire"
)

const cycleCode = "referral_cycle"

// moves turns the referrals that differ from what the service holds into moves, once
// the rest of the file is in.
type moves struct {
	*converter
	service Service
	held    []*heldRow
	// contested holds the members to whom the file gives several referrers.
	contested map[string]bool
	// hasNewRow says that the file has a row that no earlier import had.
	hasNewRow bool
}

const maybeOlderExport = "referrerId: an earlier import moved the member away from this referrer, and nothing in this file is new, " +
	"so it may be an older export; if it is the newest, import these rows alone, with a new --id-prefix"

// heldRow is a referral that the service has refused, or that no longer holds.
type heldRow struct {
	sentRow
	// refusal is what to report unless the row is sent after all.
	refusal string
	// awaitsMoves marks a cycle, which other members' moves may remove.
	awaitsMoves bool
	// duplicate marks a row that the totals count as one.
	duplicate bool
}

// uncount takes the row out of the totals, before it is counted as something else.
func (r *heldRow) uncount(total *Summary) {
	if r.duplicate {
		uncount(1, &total.Duplicates, &total.Accepted)
		r.duplicate = false
	}
}

// hold takes out of a batch's refusals the referrals that a move could settle.
func (m *moves) hold(b *batch, rejected []wire.Rejection) {
	// Rows of a JSON array can share a line, so a refusal is known by its message too.
	taken := map[Refusal]int{}
	for _, r := range rejected {
		row := b.sent[r.Index]
		if row.referred == "" || row.replaces != "" || r.Code != "referrer_conflict" && r.Code != "id_conflict" && r.Code != cycleCode {
			continue
		}
		row.object = slices.Clone(row.object)
		refusal := refusalOf(row.line, r)
		m.held = append(m.held, &heldRow{sentRow: row, refusal: refusal.Message, awaitsMoves: r.Code == cycleCode})
		taken[refusal]++
	}
	if len(taken) > 0 {
		b.refusals = slices.DeleteFunc(b.refusals, func(r Refusal) bool {
			taken[r]--
			return taken[r] >= 0
		})
	}
}

// send works in rounds, each with one row for a member, in the order of their times.
// It adds the rows that it settles to total, and returns the others.
func (m *moves) send(ctx context.Context, total *Summary) (refusals []Refusal, err error) {
	if len(m.held) == 0 {
		return nil, nil
	}
	if err := m.findContested(); err != nil {
		return nil, err
	}
	slices.SortFunc(m.held, func(a, b *heldRow) int { return cmp.Or(cmp.Compare(a.at, b.at), a.line-b.line) })
	var cycles []*heldRow
	for waiting := m.held; len(waiting) > 0; {
		var round, later []*heldRow
		inRound := map[string]bool{}
		for _, row := range waiting {
			if inRound[row.referred] {
				later = append(later, row)
			} else {
				round, inRound[row.referred] = append(round, row), true
			}
		}
		before := total.Accepted
		if err := m.sendRound(ctx, round, total); err != nil {
			return nil, err
		}
		cycles = append(cycles, slices.DeleteFunc(round, func(row *heldRow) bool { return !row.awaitsMoves })...)
		waiting = later
		if total.Accepted > before {
			waiting, cycles = append(cycles, later...), nil
		}
	}
	for _, row := range m.held {
		if row.refusal != "" {
			row.uncount(total)
			refusals = append(refusals, Refusal{row.line, row.refusal})
		}
	}
	slices.SortStableFunc(refusals, byLine)
	return refusals, nil
}

// findContested reads the file again, for the held members only.
func (m *moves) findContested() error {
	m.contested = map[string]bool{}
	referrers := map[string]string{}
	for _, row := range m.held {
		referrers[row.referred] = ""
	}
	var v values
	return m.src.each(func(r *row) error {
		if !m.givesEvent(r, &v) || v[referrerID] == "" {
			return nil
		}
		if first, held := referrers[v[userID]]; held {
			referrers[v[userID]] = cmp.Or(first, v[referrerID])
			m.contested[v[userID]] = m.contested[v[userID]] || first != "" && first != v[referrerID]
		}
		return nil
	})
}

func (m *moves) sendRound(ctx context.Context, rows []*heldRow, total *Summary) error {
	var asked []lineEvent
	for _, row := range rows {
		asked = append(asked, row.lineEvent)
	}
	found, err := lookUp(ctx, m.service, m.opts, asked)
	if err != nil {
		return err
	}
	needed := map[int]query.Move{}
	for _, move := range found.Moves {
		needed[move.Index] = move
		m.hasNewRow = m.hasNewRow || move.Replaces != "" && !move.Repeated && m.mayMove(rows[move.Index], move)
	}
	m.hasNewRow = m.hasNewRow || total.Accepted > 0
	var events []lineEvent
	var sent []*heldRow
	isMove := map[*heldRow]bool{}
	for i, row := range rows {
		switch move, known := needed[i]; {
		case known && move.Replaces == "":
			row.refusal, row.awaitsMoves = "", false
			row.uncount(total)
			total.Duplicates++
		case known && m.mayMove(row, move) && move.Repeated && !m.hasNewRow:
			row.refusal, row.awaitsMoves = maybeOlderExport, false
		case known && m.mayMove(row, move):
			events, sent, isMove[row] = append(events, lineEvent{row.line, asMove(row, move, found.Position)}), append(sent, row), true
		case row.awaitsMoves:
			events, sent = append(events, row.lineEvent), append(sent, row)
		}
	}
	return inRequests(m.opts, events, func(request *array) error {
		receipt, refusals, err := request.send(ctx, m.service)
		if err != nil {
			return err
		}
		rows := sent[:len(request.lines)]
		sent = sent[len(rows):]
		for _, row := range rows {
			row.refusal, row.awaitsMoves = "", false
			row.uncount(total)
		}
		for i, r := range receipt.Rejected {
			rows[r.Index].refusal, rows[r.Index].awaitsMoves = refusals[i].Message, r.Code == cycleCode
		}
		for _, row := range rows {
			if row.refusal == "" && isMove[row] {
				total.Moved++
			}
		}
		total.Accepted += receipt.Accepted
		total.Duplicates += receipt.Duplicates
		return nil
	})
}

// mayMove is false in two cases. A file with several referrers for a member does not say
// which is newer, unless by their times. And a row that was imported before must not
// undo a move that anything but an import has made.
func (m *moves) mayMove(row *heldRow, move query.Move) bool {
	return (move.KeepsTime || !m.contested[row.referred]) && (!move.Repeated || generatedID.MatchString(move.Replaces))
}

// asMove keeps the row's id if that is free, so that --retract finds the move.
func asMove(row *heldRow, move query.Move, position int64) []byte {
	var v values
	// The object is what encode wrote for a referral, so all its values are strings.
	_ = jx.DecodeBytes(row.object).Obj(func(d *jx.Decoder, key string) (err error) {
		v[slices.Index(fieldNames[:], key)], err = d.Str()
		return err
	})
	v[replaces] = move.Replaces
	if move.IDTaken {
		v[id] = restatementID(row.id, position)
	}
	if !move.KeepsTime {
		v[occurredAt] = ""
	}
	return encode(&jx.Writer{}, &v)
}
