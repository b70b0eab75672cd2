// Package redis keeps the readers' copy of the boards, and past periods, in
// Redis or Redis Cluster. Everything there can be lost without harm.
package redis

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/sony/gobreaker/v2"
)

const (
	// readTimeout is the most that a frozen Redis adds to a request.
	readTimeout = 200 * time.Millisecond
	// writeTimeout is for a round of publishing, which follows a read that worked.
	writeTimeout = 5 * time.Second
	// breakerTimeout is how long the breaker stays open after a failure.
	breakerTimeout = 300 * time.Millisecond
)

// The client's own log is plain text on stderr, and says what its errors say.
func init() { logging.Disable() }

// Client is a connection pool with a breaker in front.
type Client struct {
	redis   goredis.UniversalClient
	shards  int
	breaker *gobreaker.TwoStepCircuitBreaker[struct{}]

	// inFlight has a slot for each shared pipeline that is being sent.
	inFlight chan struct{}
	mu       sync.Mutex
	// pending is not sent yet, so a read that joins it sees every earlier write.
	pending *sharedPipeline
}

// Open prepares a client. It does not connect. Retries are off: a caller has its
// own fallback, and they would only make it wait.
func Open(url string, cluster bool) (*Client, error) {
	c := &Client{breaker: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout: breakerTimeout, MaxRequests: 64, ReadyToTrip: func(gobreaker.Counts) bool { return true },
	})}
	c.inFlight = make(chan struct{}, maxInFlight)
	// The parser's message may repeat the password.
	invalid := errors.New("must be a redis:// or rediss:// URL")
	if cluster {
		o, err := goredis.ParseClusterURL(url)
		if err != nil {
			return nil, invalid
		}
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeTimeout, writeTimeout
		c.redis, c.shards = goredis.NewClusterClient(o), 12
		return c, nil
	}
	o, err := goredis.ParseURL(url)
	if err != nil {
		return nil, invalid
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeTimeout, writeTimeout
	c.redis, c.shards = goredis.NewClient(o), 1
	return c, nil
}

// Close releases the connections.
func (c *Client) Close() error { return c.redis.Close() }

// Ping checks that Redis, or every master of a cluster, answers.
func (c *Client) Ping(ctx context.Context) error {
	return c.withBreaker(ctx, readTimeout, func(ctx context.Context) error {
		if cluster, ok := c.redis.(*goredis.ClusterClient); ok {
			return cluster.ForEachMaster(ctx, func(ctx context.Context, master *goredis.Client) error { return master.Ping(ctx).Err() })
		}
		return c.redis.Ping(ctx).Err()
	})
}

// withBreaker makes a call through the breaker, with a timeout of its own, so
// that a cancelled request does not count as a failure of Redis.
func (c *Client) withBreaker(ctx context.Context, limit time.Duration, call func(context.Context) error) error {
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
	return c.withBreaker(ctx, limit, func(ctx context.Context) error {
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
