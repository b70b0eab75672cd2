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

// sample says that what the inbox had been given at a time lies before ends.
type sample struct {
	at   time.Time
	ends map[int]int64
}

// unread counts the sample's offsets that lie past the places.
func (s sample) unread(stored places) (count int64) {
	for partition, end := range s.ends {
		count += max(0, end-stored[partition].Next)
	}
	return count
}

// Progress compares the database's offsets with the brokers', so it speaks for
// every partition, whichever instance reads it.
type Progress struct {
	cluster *Cluster
	cursors store.Cursors
	now     func() time.Time
	lag     atomic.Int64

	guard sync.Mutex
	// samples is oldest first. A busy topic is never read to its present end,
	// but it is to an earlier one.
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
	for pause := time.Duration(0); supervise.Sleep(ctx, pause); pause = sampleEvery {
		bounded, cancel := context.WithTimeout(ctx, sampleTimeout)
		_, _, _ = p.measure(bounded) // the consumer reports the same failures
		cancel()
	}
}

// CompleteUntil implements refresh.Source. It fails while Kafka is unreachable.
func (p *Progress) CompleteUntil(ctx context.Context) (time.Time, error) {
	ctx, cancel := context.WithTimeout(ctx, sampleTimeout)
	defer cancel()
	met, stored, err := p.measure(ctx)
	if err != nil {
		return time.Time{}, err
	}
	if met.ends == nil {
		return time.Time{}, errBehind
	}
	checks, ctx := supervise.WithContext(ctx)
	checks.SetLimit(16)
	for partition := range met.ends {
		checks.Go(func() error {
			found, _, err := p.cluster.locate(ctx, partition, stored[partition])
			if err == nil && found.readAgain() {
				return errReplaced
			}
			return err
		})
	}
	if err := checks.Wait(); err != nil {
		return time.Time{}, err
	}
	return met.at, nil
}

// measure takes a sample, and returns the latest one that the stored places
// have reached, if any.
func (p *Progress) measure(ctx context.Context) (met sample, stored places, err error) {
	fresh := sample{at: p.now()}
	if fresh.ends, err = p.cluster.ends(ctx); err != nil {
		return met, nil, err
	}
	if stored, err = p.cluster.loadPlaces(ctx, p.cursors); err != nil {
		return met, nil, err
	}
	p.lag.Store(fresh.unread(stored))
	return p.remember(fresh, stored), stored, nil
}

func (p *Progress) remember(fresh sample, stored places) sample {
	p.guard.Lock()
	defer p.guard.Unlock()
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
