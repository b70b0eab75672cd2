package main

import (
	"context"
	"errors"
	"time"

	"leaderboard/internal/testkit"
	"leaderboard/internal/testkit/localserver"
)

func eachRedis(redisNodes []*localserver.Redis, act func(*localserver.Redis) error) (err error) {
	for _, n := range redisNodes {
		err = errors.Join(err, act(n))
	}
	return err
}

func (r *round) killRedis(ctx context.Context) error { return r.restartRedis(ctx, r.redis.Nodes) }

func (r *round) loseRedisNode(ctx context.Context) error {
	return r.restartRedis(ctx, r.redis.Nodes[r.random.IntN(len(r.redis.Nodes)):][:1])
}

func (r *round) restartRedis(ctx context.Context, redisNodes []*localserver.Redis) error {
	err := eachRedis(redisNodes, (*localserver.Redis).Kill)
	r.letTrafficRun(300 * time.Millisecond)
	return errors.Join(err, r.readerLists(ctx), eachRedis(redisNodes, func(n *localserver.Redis) error { return n.Start(ctx) }))
}

func (r *round) freezeRedis(ctx context.Context) error {
	err := eachRedis(r.redis.Nodes, (*localserver.Redis).Pause)
	r.letTrafficRun(500 * time.Millisecond)
	return errors.Join(err, r.readerLists(ctx), eachRedis(r.redis.Nodes, (*localserver.Redis).Resume))
}

// readerLists checks that the reader falls back on Postgres.
func (r *round) readerLists(ctx context.Context) error {
	return testkit.Eventually(ctx, timeout, "a top list without Redis", func() error {
		return r.ask(ctx, r.deployment.reader, query{board: teamBoard}, 0).Err
	})
}

// flushRedis allows no write or refresh until the copy is back, so that the
// service has to notice by itself.
func (r *round) flushRedis(ctx context.Context) error {
	return r.withoutWrites(func() error {
		err := eachRedis(r.redis.Nodes, func(n *localserver.Redis) error { return n.Flush(ctx) })
		return errors.Join(err, testkit.Eventually(ctx, timeout, "the readers' copy to be restored", func() error {
			return r.ask(ctx, r.deployment.reader, query{sumBoard, member(0)}, 0).Err
		}))
	})
}
