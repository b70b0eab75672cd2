package tabular

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
)

// ties deals with rows that have one subject and one time. The last in the file should
// hold, but the service picks the greatest id. It covers the scores of latest boards, and
// profiles and friendships with their own ids; duplicates covers those without.
type ties struct {
	opts *Options
	// The keys are hashes of subjects, to save memory.
	seed     maphash.Seed
	greatest map[uint64]greatestRow
	// below holds the rows that come after the one with the greatest id.
	below map[uint64][]rowEvent
}

type greatestRow struct{ id, amount string }

func newTies(opts *Options) *ties {
	return &ties{opts, maphash.MakeSeed(), map[uint64]greatestRow{}, map[uint64][]rowEvent{}}
}

func (t *ties) add(e *rowEvent) {
	about := subjectOf(e.schema, &e.values)
	metricName := cmp.Or(e.values[metric], event.Planting)
	switch {
	case e.schema.kind == event.Score && e.values[replaces] == "" && slices.Contains(t.opts.LatestMetrics, metricName):
		about = subject{event.Score, [2]string{e.values[userID], metricName}, e.values[occurredAt]}
	case about.at == "" || !e.ownID:
		return
	}
	key := maphash.Comparable(t.seed, about)
	if e.values[id] < t.greatest[key].id {
		t.below[key] = append(t.below[key], *e)
		return
	}
	t.greatest[key] = greatestRow{strings.Clone(e.values[id]), strings.Clone(e.values[amount])}
	delete(t.below, key)
}

// restatements returns each tie's last row, if that does not hold, under an id just above
// the greatest. A score replaces itself, so that it counts once in a sum.
func (t *ties) restatements(ctx context.Context, service Service) (again []lineEvent, err error) {
	var object jx.Writer
	var asked []lineEvent
	keys := slices.SortedFunc(maps.Keys(t.below), func(a, b uint64) int { return t.below[a][0].line - t.below[b][0].line })
	for _, key := range keys {
		for _, e := range t.below[key] {
			asked = append(asked, lineEvent{e.line, slices.Clone(encode(&object, &e.values))})
		}
	}
	found, err := lookUp(ctx, service, t.opts, asked)
	if err != nil {
		return nil, err
	}
	end := 0
	for _, key := range keys {
		rows, greatest := t.below[key], t.greatest[key]
		end += len(rows)
		last, states := rows[len(rows)-1], found.States[end-len(rows):end]
		// A retracted row may have been restated, by the import of a shorter file.
		differs := last.values[amount] != greatest.amount || slices.Contains(states, query.EventRetracted)
		switch state := states[len(rows)-1]; {
		case state == query.EventStored && differs && last.schema.kind == event.Score:
			last.values[replaces] = last.values[id]
		case state != query.EventSuperseded || !strings.HasPrefix(found.SupersededBy[end-1], greatest.id):
			continue
		}
		last.values[id] = fmt.Sprintf("%s!%06d", greatest.id, len(rows))
		again = append(again, lineEvent{last.line, slices.Clone(encode(&object, &last.values))})
	}
	return again, nil
}
