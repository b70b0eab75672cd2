package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"leaderboard/internal/testkit"
)

const redisFrozen = "Redis frozen"

// A fault is a kind of failure. inject causes it, makes the checks that apply
// while it lasts, and takes the cause away. It restarts only what it has ended.
type fault struct {
	name string
	// weight sets how often a long run injects it. It is small for those that wait for a timeout.
	weight int
	inject func(*round, context.Context) error
	sqlite bool
	// serverIsOptional marks the loss of a server that full instances must do without.
	serverIsOptional bool
	// periodEnds has the period of a league and a split board end during the fault.
	periodEnds bool
}

func faults() []fault {
	return []fault{
		{name: "kill -9 mid-write", weight: 8, inject: (*round).killWriting},
		{name: "kill -9 mid-refresh", weight: 4, inject: (*round).killRefreshing, periodEnds: true},
		{name: "kill -9 mid-checkpoint", weight: 10, inject: (*round).killCheckpointing},
		{name: "kill -9 of the reader", weight: 8, inject: (*round).killReader},
		{name: "paused with the log lock", weight: 2, inject: (*round).pauseWithLock, periodEnds: true},
		{name: "paused with the refresh lease", weight: 2, inject: (*round).pauseWithLease},
		{name: "Postgres restarted", weight: 18, inject: (*round).restartPostgres, periodEnds: true},
		{name: "Postgres connections cut", weight: 22, inject: (*round).cutConnections},
		{name: "Postgres restored", weight: 8, inject: (*round).restorePostgres, periodEnds: true},
		{name: "Postgres disk full", weight: 8, inject: (*round).fillPostgres},
		{name: "clocks stepped", weight: 6, inject: (*round).stepClocksTwice},
		{name: "Postgres clock stepped", weight: 4, inject: (*round).stepDatabaseClock},
		{name: "long outage", weight: 2, inject: (*round).longOutage},
		{name: "Redis killed", weight: 4, inject: (*round).killRedis, serverIsOptional: true},
		{name: redisFrozen, weight: 14, inject: (*round).freezeRedis, serverIsOptional: true},
		{name: "Redis flushed", weight: 10, inject: (*round).flushRedis, serverIsOptional: true},
		{name: "Redis node lost", weight: 5, inject: (*round).loseRedisNode, serverIsOptional: true},
		{name: "Kafka down", weight: 4, inject: (*round).stopKafka, serverIsOptional: true},
		{name: "webhook receiver down", weight: 4, inject: (*round).refuseWebhooks, serverIsOptional: true},
		{name: "SQLite: kill -9 mid-write", weight: 24, inject: (*round).killSQLiteWriting, sqlite: true, periodEnds: true},
		{name: "SQLite: kill -9 mid-refresh", weight: 2, inject: (*round).killSQLiteRefreshing, sqlite: true},
		{name: "SQLite: kill -9 mid-checkpoint", weight: 14, inject: (*round).killSQLiteCheckpointing, sqlite: true},
		{name: "SQLite: disk full", weight: 14, inject: (*round).fillSQLite, sqlite: true},
		{name: "SQLite: clock stepped", weight: 6, inject: (*round).stepClocksTwice, sqlite: true},
		{name: "SQLite: long outage", weight: 4, inject: (*round).longOutage, sqlite: true},
	}
}

// crash kills an instance and starts it again.
func (r *round) crash(ctx context.Context, n *instance) error {
	if err := n.Kill(); err != nil {
		return err
	}
	r.letTrafficRun(30 * time.Millisecond)
	return n.Start(ctx)
}

func (r *round) killReader(ctx context.Context) error { return r.crash(ctx, r.deployment.reader) }

// awaitReadOnly returns once every full instance has refused a write with 503 and
// then served a list. An instance that has lost its database must say so.
func (r *round) awaitReadOnly(ctx context.Context, stale bool) error {
	for _, n := range r.deployment.full {
		events := r.randomEvents(r.random, nil)
		err := testkit.Eventually(ctx, timeout, n.name+" to refuse a write", func() error {
			reply := n.post(ctx, events)
			if reply.Status == http.StatusServiceUnavailable {
				return nil
			}
			if reply.Err == nil {
				r.deliver(ctx, events, func() (int64, error) { return reply.Position, nil })
				events = r.randomEvents(r.random, nil)
			}
			return errors.Join(fmt.Errorf("status %d", reply.Status), reply.Err)
		})
		r.clients.Go(func() { r.writeTo(ctx, n, events) })
		var list testkit.Reply
		err = errors.Join(err, testkit.Eventually(ctx, timeout, n.name+" to send X-Stale-Seconds", func() error {
			list = r.ask(ctx, n, query{board: teamBoard}, 0)
			if list.Err == nil && stale && list.Header.Get("X-Stale-Seconds") == "" {
				return errors.New("the header is missing")
			}
			return nil
		}))
		if err := errors.Join(err, list.Err); err != nil {
			return err
		}
	}
	return nil
}

func (r *round) stopKafka(context.Context) error {
	r.Kafka.Stop()
	r.letTrafficRun(700 * time.Millisecond)
	return r.Kafka.Start()
}

func (r *round) refuseWebhooks(ctx context.Context) error {
	r.deployment.webhooks.Down.Store(true)
	defer r.deployment.webhooks.Down.Store(false)
	err := r.deployment.full[0].refresh(ctx).Err
	r.letTrafficRun(200 * time.Millisecond)
	return err
}
