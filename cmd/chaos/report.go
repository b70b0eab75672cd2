package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// A report adds up the rounds that were survived.
type report struct {
	seed  uint64
	start time.Time
	kinds map[string]*figures
	total figures
	// beforeFault and frozen hold how long requests took, by kind: before a fault, and
	// while Redis was frozen.
	beforeFault, frozen          map[string][]time.Duration
	undone, verified, periodEnds int
}

type figures struct {
	events, reads, refusals int
	recoveries              []time.Duration
}

func newReport(seed uint64) *report {
	return &report{seed: seed, start: time.Now(), kinds: map[string]*figures{}, beforeFault: map[string][]time.Duration{}, frozen: map[string][]time.Duration{}}
}

func (rep *report) add(r *round) {
	if rep.kinds[r.name] == nil {
		rep.kinds[r.name] = &figures{}
	}
	for _, f := range []*figures{rep.kinds[r.name], &rep.total} {
		f.events, f.reads, f.refusals = f.events+len(r.expected), f.reads+len(r.reads), f.refusals+r.refusals
		f.recoveries = append(f.recoveries, r.recovery)
	}
	rep.undone += r.undone
	if r.periodEnds {
		rep.periodEnds++
	}
	if r.verify {
		rep.verified++
	}
	for _, request := range r.timings {
		switch {
		case !r.sqlite && request.start.Add(request.took).Before(r.injectedAt):
			rep.beforeFault[request.kind] = append(rep.beforeFault[request.kind], request.took)
		case r.name == redisFrozen && request.start.Before(r.removedAt):
			rep.frozen[request.kind] = append(rep.frozen[request.kind], request.took)
		}
	}
}

// medianAndMax gives the median and the greatest as two cells.
func medianAndMax(times []time.Duration) string {
	if len(times) == 0 {
		return "- | -"
	}
	slices.Sort(times)
	return fmt.Sprintf("%v | %v", times[len(times)/2].Round(time.Millisecond), times[len(times)-1].Round(time.Millisecond))
}

func (rep *report) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Seed %d: %d faults survived in %v. Restores undid %d events sent over HTTP after the backup. A period ended in %d faults. Verify passed %d times.\n\n",
		rep.seed, len(rep.total.recoveries), time.Since(rep.start).Round(time.Second), rep.undone, rep.periodEnds, rep.verified)
	out.WriteString("| Fault | Times | Events counted once | Reads checked | 503 or no answer | Median recovery | Slowest |\n|---|--:|--:|--:|--:|--:|--:|\n")
	row := func(name string, f *figures) {
		if f != nil {
			fmt.Fprintf(&out, "| %s | %d | %d | %d | %d | %s |\n", name, len(f.recoveries), f.events, f.reads, f.refusals, medianAndMax(f.recoveries))
		}
	}
	for _, f := range faults() {
		row(f.name, rep.kinds[f.name])
	}
	row("All", &rep.total)
	if len(rep.frozen) > 0 {
		out.WriteString("\n| Request | Median before a fault | Slowest | Median with Redis frozen | Slowest |\n|---|--:|--:|--:|--:|\n")
	}
	for _, kind := range slices.Sorted(maps.Keys(rep.frozen)) {
		fmt.Fprintf(&out, "| %s | %s | %s |\n", kind, medianAndMax(rep.beforeFault[kind]), medianAndMax(rep.frozen[kind]))
	}
	return out.String()
}
