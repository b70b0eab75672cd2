package kafka

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	metadataapi "github.com/segmentio/kafka-go/protocol/metadata"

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
	// readAhead is how many stretches may wait to be stored.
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
	context.AfterFunc(ctx, func() { time.AfterFunc(leaveTimeout, c.cluster.sever) })
	failures := trouble{log: c.cluster.log}
	for pause := time.Duration(0); supervise.Sleep(ctx, pause); pause = 2 * retryEvery {
		failures.note(ctx, "cannot consume the Kafka inbox; trying again", c.join(ctx))
	}
}

// join stays in the group for as long as it can.
func (c *Consumer) join(ctx context.Context) error {
	settings := c.cluster.settings
	// A group that is joined before its topic exists gets no partitions.
	if _, err := c.cluster.partitions(ctx, settings.TopicIn); err != nil {
		return err
	}
	c.cluster.learnOf(ctx, settings.TopicIn)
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
			term, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(assigned, cancel)()
			c.serve(term, generation)
			<-assigned.Done() // returning sooner would have the member join again
		})
	}
}

// learnOf has the transport look a topic up now, if it is new to its cache.
// Otherwise it finds out within seconds.
func (c *Cluster) learnOf(ctx context.Context, topic string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = c.transport.RoundTrip(ctx, c.client.Addr, &metadataapi.Request{TopicNames: []string{topic}, AllowAutoTopicCreation: true})
}

// serve reads a generation's partitions until it ends.
func (c *Consumer) serve(ctx context.Context, generation *kafkago.Generation) {
	var partitions []int
	for _, assigned := range generation.Assignments[c.cluster.settings.TopicIn] {
		partitions = append(partitions, assigned.ID)
	}
	slices.Sort(partitions)
	c.cluster.log.InfoContext(ctx, "consuming the Kafka inbox", "partitions", partitions)
	failures := trouble{log: c.cluster.log}
	for pause := time.Duration(0); supervise.Sleep(ctx, pause); pause = retryEvery {
		err := supervise.Call(func() error { return c.consume(ctx, generation, partitions) })
		failures.note(ctx, "going back to the Kafka offsets in the database", err)
	}
}

// consume reads from the database's places on, until storing fails.
func (c *Consumer) consume(ctx context.Context, generation *kafkago.Generation, partitions []int) error {
	stored, err := c.cluster.loadPlaces(ctx, c.cursors)
	if err != nil {
		return err
	}
	// A reader's panic ends ctx, and what was read ahead is dropped.
	readers, ctx := supervise.WithContext(ctx)
	defer func() { _ = readers.Wait() }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	mine, fetched := places{}, make(chan stretch, readAhead)
	for _, partition := range partitions {
		mine[partition] = stored[partition]
		r := &reader{Cluster: c.cluster, partition: partition, at: stored[partition], out: fetched}
		readers.Run(func() { r.run(ctx) })
	}

	batches := make(chan batch)
	readers.Run(func() { c.prepare(ctx, fetched, batches) })

	var announced places
	for tick := time.Tick(time.Second); err == nil; {
		select {
		case <-ctx.Done():
			err = context.Cause(ctx)
		case next := <-batches:
			err = c.store(ctx, next, mine)
		case <-tick:
			// An idle partition has no commit at which to notice a restore.
			if _, err = c.unmoved(ctx, c.cursors, mine); err == nil && !maps.Equal(mine, announced) && c.announce(generation, mine) {
				announced = maps.Clone(mine)
			}
		}
	}
	return err
}

// announce copies offsets to the group, for tools that watch its lag. Nothing
// here reads them back.
func (c *Consumer) announce(generation *kafkago.Generation, mine places) bool {
	offsets := map[int]int64{}
	for partition, at := range mine {
		offsets[partition] = at.Next
	}
	return generation.CommitOffsets(map[string]map[int]int64{c.cluster.settings.TopicIn: offsets}) == nil
}
