// Package redis keeps the readers' copy of the boards, and past periods, in
// Redis, Valkey, or a cluster of either. Everything there can be lost without harm.
package redis

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	goredis "github.com/redis/go-redis/v9"
	"github.com/redis/go-redis/v9/logging"
	"github.com/sony/gobreaker/v2"
)

// NearTimeout is the usual time that a read is given, if Redis is nearby. It is the most
// that a frozen one adds to a request.
const NearTimeout = 200 * time.Millisecond

const (
	// connectTrips is the round trips of a read that has to connect: TCP, TLS, the
	// client's greetings, and the read itself.
	connectTrips = 8
	// measureTimeout bounds a measurement of the round trip.
	measureTimeout = 3 * time.Second
	// writeTimeout is for a round of publishing, which follows a read that worked.
	writeTimeout = 5 * time.Second
	// breakerTimeout is how long the breaker stays open after a failure.
	breakerTimeout = 300 * time.Millisecond
)

// The client's own log is plain text on stderr, and says what its errors say.
func init() { logging.Disable() }

// Client is a connection pool with a breaker in front.
type Client struct {
	redis       goredis.UniversalClient
	shards      int
	breaker     *gobreaker.TwoStepCircuitBreaker[struct{}]
	nearTimeout time.Duration
	// roundTrip is a time.Duration.
	roundTrip atomic.Int64

	// inFlight is full while a shared read is being sent. The next gathers requests meanwhile.
	inFlight chan struct{}
	mu       sync.Mutex
	// pending is not sent yet, so a read that joins it sees every earlier write.
	pending *sharedRead
}

// Open prepares a client. It does not connect. An address with a master_name is a
// Sentinel's.
func Open(address string, cluster bool, nearTimeout time.Duration) (*Client, error) {
	c := &Client{nearTimeout: nearTimeout, inFlight: make(chan struct{}, 1), shards: 1, breaker: gobreaker.NewTwoStepCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout: breakerTimeout, MaxRequests: 64, ReadyToTrip: func(gobreaker.Counts) bool { return true },
	})}
	if cluster {
		c.shards = 12
	}
	var err error
	c.redis, err = newRedis(address, cluster)
	if err != nil {
		// The parser's message may repeat the password.
		return nil, errors.New("must be a redis:// or rediss:// URL")
	}
	return c, nil
}

// newRedis turns retries off: a caller has its own fallback, and they would only
// make it wait.
func newRedis(address string, cluster bool) (goredis.UniversalClient, error) {
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
		return nil, err
	case cluster:
		o, err := goredis.ParseClusterURL(address)
		if err != nil {
			return nil, err
		}
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeTimeout, writeTimeout
		return goredis.NewClusterClient(o), nil
	case parsed.Query().Has("master_name"):
		o, err := goredis.ParseFailoverURL(address)
		if err != nil {
			return nil, err
		}
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeTimeout, writeTimeout
		return goredis.NewFailoverClient(o), nil
	}
	o, err := goredis.ParseURL(address)
	if err != nil {
		return nil, err
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialTimeout, o.DialerRetries, o.ReadTimeout, o.WriteTimeout = true, -1, time.Second, 1, writeTimeout, writeTimeout
	return goredis.NewClient(o), nil
}

// Close releases the connections.
func (c *Client) Close() error { return c.redis.Close() }

func (c *Client) readTimeout() time.Duration {
	return c.nearTimeout + connectTrips*time.Duration(c.roundTrip.Load())
}

// send runs a pipeline through the breaker. It has a timeout of its own, so that a
// cancelled request does not count as a failure of Redis.
func (c *Client) send(ctx context.Context, limit time.Duration, pipe goredis.Pipeliner) error {
	done, err := c.breaker.Allow()
	if err == nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), limit)
		defer cancel()
		err = execute(ctx, pipe)
		done(err)
	}
	if err != nil {
		return fmt.Errorf("redis: %w", err)
	}
	return ctx.Err()
}

// execute runs a pipeline. A missing key is no error.
func execute(ctx context.Context, pipe goredis.Pipeliner) error {
	commands, err := pipe.Exec(ctx)
	if !errors.Is(err, goredis.Nil) {
		return err
	}
	for _, command := range commands {
		if failure := command.Err(); failure != nil && !errors.Is(failure, goredis.Nil) {
			return failure
		}
	}
	return nil
}
