package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"leaderboard/internal/testkit/localserver"
)

const redisFrozen = "Redis frozen"

// A fault is a kind of failure. inject causes it, makes the checks that apply
// while it lasts, and takes the cause away. It restarts only what it has ended.
type fault struct {
	name string
	// share is its weight in a long run. Those that wait out a timeout have small ones.
	share  int
	inject func(*round, context.Context) error
	sqlite bool
	// optional marks the loss of a server that full instances must do without.
	optional bool
}

func faults() []fault {
	return []fault{
		{name: "kill -9 mid-write", share: 8, inject: (*round).killWriting},
		{name: "kill -9 mid-refresh", share: 4, inject: (*round).killRefreshing},
		{name: "kill -9 mid-checkpoint", share: 10, inject: (*round).killCheckpointing},
		{name: "kill -9 of the reader", share: 8, inject: (*round).killReader},
		{name: "paused with the log lock", share: 2, inject: (*round).pauseWithLock},
		{name: "paused with the refresh lease", share: 2, inject: (*round).pauseWithLease},
		{name: "Postgres restarted", share: 18, inject: (*round).restartPostgres},
		{name: "Postgres connections cut", share: 22, inject: (*round).cutConnections},
		{name: "Postgres restored", share: 8, inject: (*round).restorePostgres},
		{name: "Postgres disk full", share: 8, inject: (*round).fillPostgres},
		{name: "Redis killed", share: 4, inject: (*round).killRedis, optional: true},
		{name: redisFrozen, share: 14, inject: (*round).freezeRedis, optional: true},
		{name: "Redis flushed", share: 10, inject: (*round).flushRedis, optional: true},
		{name: "Redis node lost", share: 5, inject: (*round).loseRedisNode, optional: true},
		{name: "Kafka down", share: 4, inject: (*round).stopKafka, optional: true},
		{name: "SQLite: kill -9 mid-write", share: 24, inject: (*round).killSoloWriting, sqlite: true},
		{name: "SQLite: kill -9 mid-refresh", share: 2, inject: (*round).killSoloRefreshing, sqlite: true},
		{name: "SQLite: kill -9 mid-checkpoint", share: 14, inject: (*round).killSoloCheckpointing, sqlite: true},
		{name: "SQLite: disk full", share: 14, inject: (*round).fillSolo, sqlite: true},
	}
}

// crash kills an instance and starts it again.
func (r *round) crash(ctx context.Context, n *node) error {
	if err := n.Kill(); err != nil {
		return err
	}
	r.linger(30 * time.Millisecond)
	return n.start(ctx)
}

func (r *round) killReader(ctx context.Context) error { return r.crash(ctx, r.site.reader) }

// awaitReadOnly returns once every full instance has refused a write with 503 and
// then served a list. An instance that has lost its database must say so.
func (r *round) awaitReadOnly(ctx context.Context, stale bool) error {
	for _, n := range r.site.full {
		events := invent(r.random, nil)
		err := eventually(ctx, n.name+" to refuse a write", func() error {
			answer := n.post(ctx, events)
			if answer.status == http.StatusServiceUnavailable {
				return nil
			}
			if answer.err == nil {
				r.deliver(ctx, events, func() (int64, error) { return answer.position, nil })
				events = invent(r.random, nil)
			}
			return errors.Join(fmt.Errorf("status %d", answer.status), answer.err)
		})
		r.clients.Go(func() { r.writeTo(ctx, n, events) })
		var list reply
		err = errors.Join(err, eventually(ctx, n.name+" to send X-Stale-Seconds", func() error {
			if list = n.call(ctx, question{board: teamBoard}.request(0)); list.err == nil && stale && !list.stale {
				return errors.New("the header is missing")
			}
			return nil
		}))
		if err := errors.Join(err, list.err); err != nil {
			return err
		}
	}
	return nil
}

func eachRedis(nodes []*localserver.Redis, act func(*localserver.Redis) error) (err error) {
	for _, n := range nodes {
		err = errors.Join(err, act(n))
	}
	return err
}

func (r *round) killRedis(ctx context.Context) error { return r.restartRedis(ctx, r.redis.Nodes) }

func (r *round) loseRedisNode(ctx context.Context) error {
	return r.restartRedis(ctx, r.redis.Nodes[r.random.IntN(len(r.redis.Nodes)):][:1])
}

func (r *round) restartRedis(ctx context.Context, nodes []*localserver.Redis) error {
	err := eachRedis(nodes, (*localserver.Redis).Kill)
	r.linger(300 * time.Millisecond)
	return errors.Join(err, r.readerLists(ctx), eachRedis(nodes, func(n *localserver.Redis) error { return n.Start(ctx) }))
}

func (r *round) freezeRedis(ctx context.Context) error {
	err := eachRedis(r.redis.Nodes, (*localserver.Redis).Pause)
	r.linger(500 * time.Millisecond)
	return errors.Join(err, r.readerLists(ctx), eachRedis(r.redis.Nodes, (*localserver.Redis).Resume))
}

// readerLists checks that the reader falls back on Postgres.
func (r *round) readerLists(ctx context.Context) error {
	return eventually(ctx, "a top list without Redis", func() error {
		return r.site.reader.call(ctx, question{board: teamBoard}.request(0)).err
	})
}

// flushRedis allows no write or refresh until the copy is back, so that the
// service has to notice by itself.
func (r *round) flushRedis(ctx context.Context) error {
	return r.quietly(func() error {
		err := eachRedis(r.redis.Nodes, func(n *localserver.Redis) error { return n.Flush(ctx) })
		return errors.Join(err, eventually(ctx, "the readers' copy to be mended", func() error {
			return r.site.reader.call(ctx, question{sumBoard, member(0)}.request(0)).err
		}))
	})
}

func (r *round) stopKafka(context.Context) error {
	r.kafka.Stop()
	r.linger(700 * time.Millisecond)
	return r.kafka.Start()
}
