package tabular

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// tradeGroupings are the fields by which a file may be sorted ahead of time, broadest first.
var tradeGroupings = [...][]field{nil, {userID}, {market}, {userID, market, tradedOutcome}}

// tradeInstants is what a survey finds about the trades that have no id or sequence, so
// that only their place in the file orders those of one instant.
type tradeInstants struct {
	previous values
	// steps tells, for each grouping, how time moves between neighbouring rows of one group.
	steps [len(tradeGroupings)]struct{ rises, falls bool }
	// perInstant counts the trades by a hash of their time.
	perInstant map[uint64]int
}

// isUnorderedTrade reports whether an event is a trade that states no order within its instant.
func (v *values) isUnorderedTrade() bool { return v[side] != "" && v[chainID]+v[sequence] == "" }

// add takes each row's event, whether or not --where selects it.
func (t *tradeInstants) add(v *values) {
	if !v.isUnorderedTrade() || v[id] != "" {
		return
	}
	if t.perInstant == nil {
		t.perInstant, t.previous = map[uint64]int{}, *v
	}
	t.perInstant[xxhash.Sum64String(v[occurredAt])]++
	step := strings.Compare(sortable(v[occurredAt]), sortable(t.previous[occurredAt]))
	for i, fields := range tradeGroupings {
		if !slices.ContainsFunc(fields, func(f field) bool { return v[f] != t.previous[f] }) {
			s := &t.steps[i]
			s.rises, s.falls = s.rises || step > 0, s.falls || step < 0
		}
	}
	t.previous = *v
}

// appliesBottomUp reports whether times only fall, as in many statements, within the
// broadest grouping that is sorted by time.
func (t *tradeInstants) appliesBottomUp() bool {
	for _, s := range t.steps {
		if s.rises != s.falls {
			return s.falls
		}
	}
	return false
}

// tradeNumbers gives trades their sequence as a file is sent.
type tradeNumbers struct {
	// seen counts the trades so far, of the instants that have several.
	seen map[uint64]int
}

// next returns an event's sequence. It takes the same rows as instants.add did, before
// their ids are made or prefixed.
//
// An id that is a number is the sequence, so that 100 follows 99. A trade without an id
// gets its place among those of its instant, which an overlapping export gives it too.
func (n *tradeNumbers) next(instants *tradeInstants, v *values) string {
	if !v.isUnorderedTrade() {
		return v[sequence]
	}
	if v[id] != "" {
		number, err := strconv.ParseUint(v[id], 10, 63)
		if err != nil {
			return ""
		}
		return strconv.FormatUint(number, 10)
	}
	instant := xxhash.Sum64String(v[occurredAt])
	count := instants.perInstant[instant]
	if count <= 1 {
		return "1"
	}
	if n.seen == nil {
		n.seen = map[uint64]int{}
	}
	n.seen[instant]++
	if instants.appliesBottomUp() {
		return strconv.Itoa(count + 1 - n.seen[instant])
	}
	return strconv.Itoa(n.seen[instant])
}
