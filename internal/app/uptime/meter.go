package uptime

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
	"leaderboard/internal/domain/event"
)

const (
	// recordEvery bounds the uptime that a crash leaves uncounted.
	recordEvery = 2 * time.Second
	// stalledAfter is the time between two records from which the process, or its
	// database, must have stood still.
	stalledAfter = 5 * time.Second
)

// Meter records when this instance takes events: while it is ready, and its
// database takes writes.
type Meter struct {
	Clock *Clock
	Spans store.Uptime
	Ready func() error

	mu sync.Mutex
	// span has no ID after a failed write.
	span store.Span
	// elapsed is Clock's monotonic reading at span's end. measured is the runtime's own
	// time then, which shows whether the process has stood still since.
	elapsed  time.Duration
	measured time.Time
}

// Start begins a span, at the moment that the instance becomes ready.
func (m *Meter) Start() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.span = store.Span{}
	m.measure()
}

// Run records until ctx ends.
func (m *Meter) Run(ctx context.Context) {
	// It logs nothing, since following the log reports the same failures.
	supervise.Loop{Every: recordEvery, RetryAfter: recordEvery / 8}.Run(ctx, m.record)
}

// Stop measures for the last time, and returns the step that saves the result.
func (m *Meter) Stop() (save func(context.Context) error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.Ready() != nil {
		return func(context.Context) error { return nil }
	}
	m.measure()
	span := m.span
	return func(ctx context.Context) error { return m.Spans.Save(ctx, span) }
}

// Read returns the uptime of all instances, with this one's up to now. It also keeps
// the stored spans few.
func (m *Meter) Read(ctx context.Context) (Total, error) {
	if err := m.record(ctx); err != nil {
		return nil, err
	}
	spans, err := m.Spans.List(ctx)
	if err != nil {
		return nil, err
	}
	total := merge(spans)
	return total, m.compact(ctx, spans, total)
}

func (m *Meter) record(ctx context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.Ready(); err != nil {
		return err // Start will begin another span
	}
	m.measure()
	err := m.Spans.Save(ctx, m.span)
	if err != nil && ctx.Err() == nil {
		m.span = store.Span{}
	}
	return err
}

// measure adds the time since it was last called. A span is never longer than the
// monotonic clock says: where that and the time disagree, a new one begins.
func (m *Meter) measure() {
	now, elapsed := m.Clock.read()
	worked := elapsed - m.elapsed
	if stalled := time.Since(m.measured); stalled > stalledAfter {
		worked -= stalled
	}
	if m.span.ID == 0 || worked < 0 {
		worked = 0
	}
	if from := now.Add(-worked); m.span.ID == 0 || !near(from, m.span.To.Time()) {
		m.span = store.Span{ID: rand.Int64() | 1, From: event.InstantOf(from)}
	}
	m.span.To, m.elapsed, m.measured = event.InstantOf(now), elapsed, time.Now()
}
