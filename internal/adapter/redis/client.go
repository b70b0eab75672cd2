// Package redis keeps the readers' copy of the boards, and past periods, in
// Redis or Redis Cluster. Everything there can be lost without harm.
package redis

import (
	"context"
	"errors"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/sony/gobreaker/v2"
)

const (
	// readLimit is the most that a frozen Redis adds to a request.
	readLimit = 200 * time.Millisecond
	// writeLimit is for a round of publishing, which follows a read that worked.
	writeLimit = 5 * time.Second
	// restFor is how long Redis is left alone after it has failed.
	restFor = 300 * time.Millisecond
)

// The client's own log is plain text on stderr, and says what its errors say.
func init() { logging.Disable() }

// Client is a connection pool with a breaker in front.
type Client struct {
	redis   goredis.UniversalClient
	shards  int
	breaker *gobreaker.TwoStepCircuitBreaker[struct{}]
	convoys
}

// Open prepares a client. It does not connect. Retries are off: a caller has its
// own fallback, and they would only make it wait.
func Open(url string, cluster bool) (*Client, error) {
	c := &Client{breaker: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout: restFor, MaxRequests: 64, ReadyToTrip: func(gobreaker.Counts) bool { return true },
	})}
	c.underWay = make(chan struct{}, maxUnderWay)
	// The parser's message may repeat the password.
	invalid := errors.New("must be a redis:// or rediss:// URL")
	if cluster {
		o, err := goredis.ParseClusterURL(url)
		if err != nil {
			return nil, invalid
		}
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeLimit, writeLimit
		c.redis, c.shards = goredis.NewClusterClient(o), 12
		return c, nil
	}
	o, err := goredis.ParseURL(url)
	if err != nil {
		return nil, invalid
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeLimit, writeLimit
	c.redis, c.shards = goredis.NewClient(o), 1
	return c, nil
}

// Close releases the connections.
func (c *Client) Close() error { return c.redis.Close() }

// Ping checks that Redis, or every master of a cluster, answers.
func (c *Client) Ping(ctx context.Context) error {
	return c.guarded(ctx, readLimit, func(ctx context.Context) error {
		if cluster, ok := c.redis.(*goredis.ClusterClient); ok {
			return cluster.ForEachMaster(ctx, func(ctx context.Context, master *goredis.Client) error { return master.Ping(ctx).Err() })
		}
		return c.redis.Ping(ctx).Err()
	})
}

// guarded bounds a call by its own clock, so that a caller who leaves does not
// count as a failure of Redis.
func (c *Client) guarded(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
	done, err := c.breaker.Allow()
	if err == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
		defer cancel()
		err = call(ctx)
		done(err)
	}
	if err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	return ctx.Err()
}

// send runs a pipeline. A missing key is no error.
func (c *Client) send(ctx context.Context, limit time.Duration, pipe goredis.Pipeliner) error {
	return c.guarded(ctx, limit, func(ctx context.Context) error {
		commands, err := pipe.Exec(ctx)
		for i := 0; errors.Is(err, goredis.Nil) && i < len(commands); i++ {
			if failure := commands[i].Err(); failure != nil && !errors.Is(failure, goredis.Nil) {
				return failure
			}
		}
		if errors.Is(err, goredis.Nil) {
			return nil
		}
		return err
	})
}
