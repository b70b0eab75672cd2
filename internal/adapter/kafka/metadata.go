package kafka

import (
	"context"
	"fmt"
	"time"

	kafkago "github.com/segmentio/kafka-go"
	metadataapi "github.com/segmentio/kafka-go/protocol/metadata"
)

// partitions lists a topic's partitions as they are now. Asking creates the
// topic, where the broker allows that.
func (c *Cluster) partitions(ctx context.Context, topic string) (ids []int, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	select {
	case conn := <-c.idle:
		ids, err = c.askPartitions(ctx, conn, topic)
		if err == nil {
			return ids, nil
		}
	default:
	}
	// Each broker gets a share of the time, so that a silent one hides no other.
	deadline, _ := ctx.Deadline()
	for i, broker := range c.settings.Brokers {
		share, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Until(deadline)/time.Duration(len(c.settings.Brokers)-i))
		var conn *kafkago.Conn
		conn, err = c.dialer.DialContext(share, "tcp", broker)
		if err == nil {
			ids, err = c.askPartitions(share, conn, topic)
		}
		cancel()
		if err == nil {
			return ids, nil
		}
	}
	return nil, fmt.Errorf("topic %s: %w", topic, err)
}

// askPartitions takes conn over: afterwards it is the idle connection, or closed.
func (c *Cluster) askPartitions(ctx context.Context, conn *kafkago.Conn, topic string) (ids []int, err error) {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	partitions, err := conn.ReadPartitions(topic)
	if err == nil && len(partitions) == 0 {
		err = kafkago.UnknownTopicOrPartition
	}
	for _, partition := range partitions {
		ids = append(ids, partition.ID)
	}
	if stop() && err == nil {
		select {
		case c.idle <- conn:
			return ids, nil
		default:
		}
	}
	_ = conn.Close()
	return ids, err
}

// ends returns the offset after the last message in each partition of the inbox.
func (c *Cluster) ends(ctx context.Context) (map[int]int64, error) {
	ids, err := c.partitions(ctx, c.settings.TopicIn)
	if err != nil {
		return nil, err
	}
	return c.offsets(ctx, kafkago.LastOffsetOf, ids...)
}

// offsets asks for the first or the end offset of some of the inbox's partitions.
func (c *Cluster) offsets(ctx context.Context, edge func(int) kafkago.OffsetRequest, partitions ...int) (map[int]int64, error) {
	topic, asked := c.settings.TopicIn, make([]kafkago.OffsetRequest, len(partitions))
	for i, partition := range partitions {
		asked[i] = edge(partition)
	}
	reply, err := c.client.ListOffsets(ctx, &kafkago.ListOffsetsRequest{Topics: map[string][]kafkago.OffsetRequest{topic: asked}})
	if err != nil {
		return nil, err
	}
	found := map[int]int64{}
	for _, p := range reply.Topics[topic] {
		if p.Error != nil {
			return nil, fmt.Errorf("topic %s, partition %d: %w", topic, p.Partition, p.Error)
		}
		found[p.Partition] = max(p.FirstOffset, p.LastOffset) // the edge not asked for is -1
	}
	return found, nil
}

// refreshMetadata adds a new topic to the transport's cache now, which would
// otherwise take some seconds.
func (c *Cluster) refreshMetadata(ctx context.Context, topic string) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	_, _ = c.transport.RoundTrip(ctx, c.client.Addr, &metadataapi.Request{TopicNames: []string{topic}, AllowAutoTopicCreation: true})
}
