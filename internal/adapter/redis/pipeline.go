package redis

import (
	"context"
	"errors"
	"sync"
	"time"

	goredis "github.com/redis/go-redis/v9"
)

const (
	// maxUnderWay is how many convoys Redis is given at once, and convoySize the
	// number of commands at which one takes no more.
	maxUnderWay = 2
	convoySize  = 2000
)

// A convoy is the reads of many requests, sent as one pipeline. A round trip
// costs both sides far more than a command does. The client's own automatic
// pipelining takes no deadlines, which a frozen Redis makes necessary.
type convoy struct {
	pipe goredis.Pipeliner
	done chan struct{}
	err  error
}

type convoys struct {
	underWay chan struct{}
	guard    sync.Mutex
	// forming has not left yet, so whoever joins it sees all that was written before.
	forming *convoy
}

// read sends a pipeline's commands, in order. It leaves at once unless others
// are under way, and fails if they keep it waiting for readLimit.
func (c *Client) read(ctx context.Context, pipe goredis.Pipeliner) error {
	c.guard.Lock()
	leads := c.forming == nil || c.forming.pipe.Len() >= convoySize
	if leads {
		c.forming = &convoy{pipe: c.redis.Pipeline(), done: make(chan struct{})}
	}
	joined := c.forming
	_ = joined.pipe.BatchProcess(ctx, pipe.Cmds()...) // only queues them
	c.guard.Unlock()

	if leads {
		c.lead(context.WithoutCancel(ctx), joined)
	}
	<-joined.done
	return joined.err
}

func (c *Client) lead(ctx context.Context, led *convoy) {
	defer close(led.done)
	select {
	case c.underWay <- struct{}{}:
		defer func() { <-c.underWay }()
	case <-time.After(readLimit):
		led.err = errors.New("redis: too many reads are waiting")
	}
	c.guard.Lock()
	if c.forming == led {
		c.forming = nil
	}
	c.guard.Unlock()
	if led.err == nil {
		led.err = c.send(ctx, readLimit, led.pipe)
	}
}
