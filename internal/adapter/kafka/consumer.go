package kafka

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"

	"leaderboard/internal/app/ingest"
	"leaderboard/internal/app/store"
	"leaderboard/internal/app/supervise"
)

const (
	// sessionTimeout is the least that brokers allow by default. Being dropped
	// from the group by mistake costs nothing but a rebalance.
	sessionTimeout = 6 * time.Second
	// leaveTimeout is how long shutdown waits to leave the group in good order.
	leaveTimeout = time.Second
	// readAhead is how many segments may wait to be stored.
	readAhead = 8
)

// Consumer is one member of the group that reads the inbox.
type Consumer struct {
	cluster *Cluster
	ingest  *ingest.Service
	cursors store.Cursors
	lost    atomic.Int64
}

// NewConsumer returns a Consumer that works while Run runs.
func NewConsumer(cluster *Cluster, ingest *ingest.Service, cursors store.Cursors) *Consumer {
	return &Consumer{cluster: cluster, ingest: ingest, cursors: cursors}
}

// Lost counts the offsets that this member found dropped before they were read.
func (c *Consumer) Lost() int64 { return c.lost.Load() }

// Run consumes until ctx ends, and waits out any failure of Kafka or the
// database. The cluster cannot be used afterwards.
func (c *Consumer) Run(ctx context.Context) {
	context.AfterFunc(ctx, func() { time.AfterFunc(leaveTimeout, c.cluster.disconnect) })
	supervise.Loop{Log: c.cluster.log, Level: slog.LevelWarn, Failure: "cannot consume the Kafka inbox; trying again", RetryAfter: 2 * retryEvery}.Run(ctx, c.join)
}

// join stays in the group for as long as it can.
func (c *Consumer) join(ctx context.Context) error {
	settings := c.cluster.settings
	// A group that is joined before its topic exists gets no partitions.
	if _, err := c.cluster.partitions(ctx, settings.TopicIn); err != nil {
		return err
	}
	c.cluster.refreshMetadata(ctx, settings.TopicIn)
	group, err := kafkago.NewConsumerGroup(kafkago.ConsumerGroupConfig{
		ID: settings.Group, Brokers: settings.Brokers, Dialer: c.cluster.dialer, Topics: []string{settings.TopicIn},
		SessionTimeout: sessionTimeout, RebalanceTimeout: sessionTimeout, HeartbeatInterval: sessionTimeout / 12,
		WatchPartitionChanges: true, PartitionWatchInterval: 2 * time.Second,
	})
	if err != nil {
		return err
	}
	var working sync.WaitGroup
	defer working.Wait()
	defer group.Close()
	for {
		generation, err := group.Next(ctx)
		if errors.Is(err, kafkago.RebalanceInProgress) {
			continue
		}
		if err != nil {
			return err
		}
		working.Add(1)
		generation.Start(func(assigned context.Context) {
			defer working.Done()
			serving, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(assigned, cancel)()
			c.serve(serving, generation)
			<-assigned.Done() // returning sooner would have the member join again
		})
	}
}

// serve reads a generation's partitions until it ends.
func (c *Consumer) serve(ctx context.Context, generation *kafkago.Generation) {
	var partitions []int
	for _, assigned := range generation.Assignments[c.cluster.settings.TopicIn] {
		partitions = append(partitions, assigned.ID)
	}
	slices.Sort(partitions)
	c.cluster.log.InfoContext(ctx, "consuming the Kafka inbox", "partitions", partitions)
	loop := supervise.Loop{Log: c.cluster.log, Level: slog.LevelWarn, Failure: "going back to the Kafka offsets in the database", RetryAfter: retryEvery}
	loop.Run(ctx, func(ctx context.Context) error { return c.consume(ctx, generation, partitions) })
}

// consume reads from the cursors in the database, until storing fails.
func (c *Consumer) consume(ctx context.Context, generation *kafkago.Generation, partitions []int) error {
	stored, err := c.cluster.loadCursors(ctx, c.cursors)
	if err != nil {
		return err
	}
	// A panic in prepare ends ctx, and what was read ahead is dropped.
	readers, ctx := supervise.WithContext(ctx)
	defer func() { _ = readers.Wait() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	owned, fetched := partitionCursors{}, make(chan segment, readAhead)
	for _, partition := range partitions {
		owned[partition] = stored[partition]
		r := &reader{Cluster: c.cluster, partition: partition, at: stored[partition], out: fetched}
		readers.Run(func() { r.run(ctx) })
	}

	batches := make(chan batch)
	readers.Run(func() { c.prepare(ctx, fetched, batches) })

	var committed partitionCursors
	for tick := time.Tick(time.Second); err == nil; {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case next := <-batches:
			err = c.store(ctx, next, owned)
		case <-tick:
			// An idle partition has no commit at which to notice a restore.
			_, err = c.loadUnchanged(ctx, c.cursors, owned)
			if err == nil && !maps.Equal(owned, committed) {
				committed = c.commitToGroup(generation, owned)
			}
		}
	}
	return err
}

// commitToGroup copies offsets to the consumer group, for tools that watch its lag.
// Nothing here reads them back. It returns those copied, or nil after a failure.
func (c *Consumer) commitToGroup(generation *kafkago.Generation, owned partitionCursors) partitionCursors {
	offsets := map[int]int64{}
	for partition, at := range owned {
		offsets[partition] = at.Next
	}
	if err := generation.CommitOffsets(map[string]map[int]int64{c.cluster.settings.TopicIn: offsets}); err != nil {
		return nil
	}
	return maps.Clone(owned)
}
