package tabular

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/go-faster/jx"

	"leaderboard/internal/domain/event"
)

// rootRow is a referral row without a referrer. id may be empty.
type rootRow struct {
	line       int
	id, member string
}

// emptiedReferrers finds the rows without a referrer for whose members an earlier import
// gave one. No event ends a link from now on, and a retraction would also change past
// periods, so such a row is refused. A link from any other source is no concern of the file's.
type emptiedReferrers struct {
	*converter
	service Service
	// linked holds the refusals by member.
	linked map[string]Refusal
}

// hold learns each root's link by asking what a move to some other referrer would replace.
func (e *emptiedReferrers) hold(ctx context.Context, roots []rootRow) error {
	const unused = "~no-referrer"
	asked := make([]lineEvent, len(roots))
	for i, root := range roots {
		v := values{id: root.id, kind: event.Referral.String(), userID: root.member, referrerID: unused}
		v.prefixIDs(e.opts.IDPrefix)
		if root.id == "" {
			v[id] = unused
		}
		asked[i] = lineEvent{root.line, encode(&jx.Writer{}, &v)}
	}
	found, err := lookUp(ctx, e.service, e.opts, asked)
	for _, move := range found.Moves {
		if root := roots[move.Index]; move.IDTaken || generatedID.MatchString(move.Replaces) {
			e.linked[root.member] = Refusal{root.line, fmt.Sprintf("referrerId: is empty, but the member keeps the referrer of an earlier import; "+
				"name a new one, or remove the link for all time by retracting %q", move.Replaces)}
		}
	}
	return err
}

// refusals leaves out the members to whom another row of the file gives a referrer.
func (e *emptiedReferrers) refusals() ([]Refusal, error) {
	if len(e.linked) == 0 {
		return nil, nil
	}
	var v values
	err := e.src.each(func(r *row) error {
		if e.givesEvent(r, &v) && v[referrerID] != "" {
			delete(e.linked, v[userID])
		}
		return nil
	})
	return slices.SortedFunc(maps.Values(e.linked), byLine), err
}
