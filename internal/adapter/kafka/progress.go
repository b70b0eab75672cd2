package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	sampleEvery = time.Second
	// sampleTimeout bounds what a silent broker adds to a refresh.
	sampleTimeout = 2 * time.Second
	maxSamples    = 64
)

var (
	errBehind   = errors.New("the Kafka inbox has a backlog")
	errReplaced = errors.New("the Kafka inbox may not be the topic that was read, and has yet to be read again")
)

// sample is the end offset of each partition of the inbox at one time.
type sample struct {
	at   time.Time
	ends map[int]int64
}

// unread counts the sample's offsets that lie past the cursors.
func (s sample) unread(stored partitionCursors) (count int64) {
	for partition, end := range s.ends {
		count += max(0, end-stored[partition].Next)
	}
	return count
}

// Progress compares the database's offsets with the brokers', so it covers
// every partition, whichever instance reads it.
type Progress struct {
	cluster *Cluster
	cursors store.Cursors
	now     func() time.Time
	lag     atomic.Int64

	mu sync.Mutex
	// samples is oldest first. The cursors of a busy topic never reach the
	// newest sample, but they do reach an older one.
	samples []sample
}

// NewProgress returns a Progress that keeps up while Run runs.
func NewProgress(cluster *Cluster, cursors store.Cursors, now func() time.Time) *Progress {
	return &Progress{cluster: cluster, cursors: cursors, now: now}
}

// Lag is how many offsets were unread when Kafka last answered.
func (p *Progress) Lag() int64 { return p.lag.Load() }

// Run samples the inbox until ctx ends.
func (p *Progress) Run(ctx context.Context) {
	// It logs nothing, since the consumer reports the same failures.
	supervise.Loop{Every: sampleEvery, RetryAfter: sampleEvery}.Run(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, sampleTimeout)
		defer cancel()
		_, _, err := p.measure(ctx)
		return err
	})
}

// CompleteUntil implements refresh.Source. It fails while Kafka is unreachable.
func (p *Progress) CompleteUntil(ctx context.Context) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	reached, stored, err := p.measure(ctx)
	if err != nil {
		return time.Time{}, err
	}
	if reached.ends == nil {
		return time.Time{}, errBehind
	}
	checks, ctx := supervise.WithContext(ctx)
	checks.SetLimit(16)
	for partition := range reached.ends {
		checks.Go(func() error {
			found, _, err := p.cluster.continuityOf(ctx, partition, stored[partition])
			if err == nil && found.readAgain() {
				return errReplaced
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil {
		return time.Time{}, err
	}
	return reached.at, nil
}

// measure takes a sample, and returns the latest one that the stored cursors
// have reached, if any.
func (p *Progress) measure(ctx context.Context) (reached sample, stored partitionCursors, err error) {
	fresh := sample{at: p.now()}
	fresh.ends, err = p.cluster.ends(ctx)
	if err != nil {
		return reached, nil, err
	}
	stored, err = p.cluster.loadCursors(ctx, p.cursors)
	if err != nil {
		return reached, nil, err
	}
	p.lag.Store(fresh.unread(stored))
	return p.addSample(fresh, stored), stored, nil
}

func (p *Progress) addSample(fresh sample, stored partitionCursors) sample {
	p.mu.Lock()
	defer p.mu.Unlock()
	if last := len(p.samples) - 1; last >= 0 && (last+1 == maxSamples || maps.Equal(p.samples[last].ends, fresh.ends)) {
		p.samples = p.samples[:last]
	}
	p.samples = append(p.samples, fresh)
	for i, s := range slices.Backward(p.samples) {
		if s.unread(stored) == 0 {
			p.samples = slices.Delete(p.samples, 0, i)
			return s
		}
	}
	return sample{}
}
