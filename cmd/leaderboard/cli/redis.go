package cli

import (
	"context"
	"errors"
	"net"

	"leaderboard/internal/adapter/httpapi"
	"leaderboard/internal/adapter/redis"
	"leaderboard/internal/app/mirror"
	"leaderboard/internal/app/query"
	"leaderboard/internal/domain/event"
)

type redisSettings struct {
	URL     string `env:"REDIS_URL" name:"redis-url" help:"Redis, for reader instances and past periods."`
	Cluster bool   `env:"REDIS_CLUSTER" name:"redis-cluster" help:"The URL names a node of a Redis Cluster."`
	Role    string `env:"ROLE" enum:"full,reader" default:"full" help:"full, or reader to serve from Redis and hold no boards."`
	FullURL string `env:"FULL_URL" name:"full-url" placeholder:"URL" help:"Where a reader forwards the requests that it cannot answer."`
}

func (s redisSettings) isReader() bool { return s.Role == "reader" }

func (in *instance) openRedis() (*redis.Client, error) {
	client, err := redis.Open(in.settings.Redis.URL, in.settings.Redis.Cluster, redis.NearTimeout+in.ExtraOutageWait)
	if err != nil {
		return nil, blame("REDIS_URL", err)
	}
	in.onClose(client.Close)
	in.run(client.MeasureRoundTrip)
	return client, nil
}

func (c *core) attachRedis() error {
	if c.settings.Redis.URL == "" {
		return nil
	}
	client, err := c.openRedis()
	if err != nil {
		return err
	}
	c.checks["redis"] = client.CheckPublishing
	c.revisions = redis.Revisions{Client: client, Behind: c.revisions, Cursors: c.db.Tables().Cursors, Observe: c.metrics.Tier("redis")}
	var publisher *mirror.Publisher
	c.refresh.Mirror = func(ctx context.Context) { publisher.Publish(ctx) }
	c.withBoards = append(c.withBoards, func(boards *query.Service) {
		publisher = mirror.NewPublisher(c.projector, boards, c.db, client, c.Now, c.log)
		c.run(publisher.Run)
	})
	return nil
}

// assembleReader neither migrates nor writes, so it may be given a replica.
func (in *instance) assembleReader() error {
	if in.settings.Redis.URL == "" || in.settings.DatabaseURL == "" {
		return errors.New("ROLE=reader needs REDIS_URL and DATABASE_URL")
	}
	client, err := in.openRedis()
	if err != nil {
		return err
	}
	tables := in.db.Tables()
	waits := mirror.Waits{Database: mirror.DatabaseWait + in.ExtraOutageWait, Publication: mirror.PublicationWait + in.ExtraPublicationWait}
	reader := mirror.NewReader(client, mirror.Database{Rankings: tables.Rankings, Cursors: tables.Cursors, Log: tables.Log}, waits, in.Now, in.log, in.metrics.Tier("reader"))
	in.run(reader.Run)
	in.checks["database"], in.checks["redis"] = in.db.Ping, client.CheckReading
	in.checks["copy"] = reader.CheckCopy
	in.api.Boards, in.api.Freshness, in.checks["projection"] = reader, reader, reader.Ready
	return blame("FULL_URL", in.attachForwarder(reader))
}

func (in *instance) attachForwarder(reader *mirror.Reader) error {
	if in.settings.Redis.FullURL == "" {
		return nil
	}
	target, err := event.ParseWebURL(in.settings.Redis.FullURL)
	if err != nil {
		return err
	}
	if target.User != nil || target.RawQuery != "" || target.Fragment != "" {
		return errors.New("must have no user name, query or fragment")
	}
	if _, err := net.LookupPort("tcp", target.Port()); err != nil {
		return err
	}
	in.api.Forwarder = httpapi.NewForwarder(target, reader.Refs)
	in.onClose(in.api.Forwarder.Close)
	return nil
}
