package kafka

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"
	kafkago "github.com/segmentio/kafka-go"
	"github.com/segmentio/kafka-go/protocol"
	fetchapi "github.com/segmentio/kafka-go/protocol/fetch"
)

const (
	// fetchWait is how long a broker may hold a fetch that finds nothing. Some
	// hold it to the end even if a message arrives.
	fetchWait  = 100 * time.Millisecond
	fetchBytes = 1 << 20
)

type recordKind int

const (
	message recordKind = iota
	// skipped is a transaction's marker, a message of an aborted one, or a tombstone.
	skipped
	// hole is an offset whose record compaction has removed.
	hole
)

// record is what lies at one offset of a partition.
type record struct {
	offset int64
	// at is the time in the record, and appendedAt the broker's, if the topic keeps that.
	at, appendedAt time.Time
	value          []byte
	kind           recordKind
}

// checksum is a hash of the record. Cursors store it, so it must not change.
func (r record) checksum() uint64 { return xxhash.Sum64(r.value) ^ uint64(r.at.UnixMilli()) }

// fetch returns the inbox's committed records from an offset on: about limit
// bytes of them, but always a whole batch. It speaks the protocol itself because
// the library's readers show aborted messages and skip lost offsets in silence.
func (c *Cluster) fetch(ctx context.Context, partition int, offset int64, limit int32) ([]record, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	reply, err := c.transport.RoundTrip(ctx, c.client.Addr, &fetchRequest{Request: &fetchapi.Request{
		ReplicaID: -1, SessionEpoch: -1, IsolationLevel: int8(kafkago.ReadCommitted),
		MaxWaitTime: int32(fetchWait.Milliseconds()), MinBytes: 1, MaxBytes: limit,
		Topics: []fetchapi.RequestTopic{{Topic: c.settings.TopicIn, Partitions: []fetchapi.RequestPartition{{
			Partition: int32(partition), FetchOffset: offset, PartitionMaxBytes: limit, CurrentLeaderEpoch: -1, LogStartOffset: -1,
		}}}},
	}})
	if err != nil {
		return nil, err
	}
	fetched := reply.(*fetchReply)
	if fetched.ErrorCode != 0 {
		return nil, kafkago.Error(fetched.ErrorCode)
	}
	if len(fetched.Topics) == 0 || len(fetched.Topics[0].Partitions) == 0 {
		return nil, protocol.ErrNoPartition
	}
	appendTimes, err := fetched.appendTimes()
	if err != nil {
		return nil, err
	}
	return recordsIn(fetched.Topics[0].Partitions[0], offset, appendTimes)
}

func recordsIn(fetched fetchapi.ResponsePartition, offset int64, appendTimes map[int64]time.Time) (records []record, err error) {
	if fetched.ErrorCode != 0 {
		return nil, kafkago.Error(fetched.ErrorCode)
	}
	stream, found := fetched.RecordSet.Records.(*protocol.RecordStream)
	if !found {
		return nil, nil
	}
	aborted := fetched.AbortedTransactions
	for _, batch := range stream.Records {
		template := record{kind: message}
		switch batch := batch.(type) {
		case *protocol.ControlBatch:
			template.kind, aborted = skipped, slices.DeleteFunc(aborted, begunBy(batch.ProducerID, batch.BaseOffset))
		case *protocol.RecordBatch:
			template.appendedAt = appendTimes[batch.BaseOffset]
			if batch.Attributes.Transactional() && slices.ContainsFunc(aborted, begunBy(batch.ProducerID, batch.BaseOffset)) {
				template.kind = skipped
			}
		}
		records, err = appendBatch(records, batch, template)
		if err != nil {
			return nil, err
		}
	}
	// A batch comes whole, so it may begin before the offset asked for.
	records = slices.DeleteFunc(records, func(r record) bool { return r.offset < offset })
	if len(records) == 0 {
		return []record{{offset: offset, kind: hole}}, nil
	}
	return records, nil
}

func begunBy(producer, offset int64) func(fetchapi.ResponseTransaction) bool {
	return func(t fetchapi.ResponseTransaction) bool { return t.ProducerID == producer && t.FirstOffset <= offset }
}

// appendBatch takes from template what a batch's records share.
func appendBatch(records []record, batch protocol.RecordReader, template record) ([]record, error) {
	for {
		r, err := batch.ReadRecord()
		if errors.Is(err, io.EOF) {
			return records, nil
		}
		if err != nil {
			return nil, err
		}
		value, err := protocol.ReadAll(r.Value)
		if err != nil {
			return nil, err
		}
		for _, held := range []protocol.Bytes{r.Key, r.Value} {
			if held != nil {
				_ = held.Close() // only hands a buffer back
			}
		}
		next := template
		next.offset, next.at, next.value = r.Offset, r.Time, value
		if r.Value == nil {
			next.kind = skipped
		}
		records = append(records, next)
	}
}
