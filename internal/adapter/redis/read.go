package redis

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"leaderboard/internal/app/mirror"
)

// maxSharedLookups is the size at which a shared read takes no more.
const maxSharedLookups = 2000

// sharedRead is the reads of many requests, sent as one pipeline with one command for
// each hash. A round trip costs both sides far more than a command does, and a command
// more than a field.
type sharedRead struct {
	requests []*readRequest
	lookups  int
	done     chan struct{}
	err      error
}

type readRequest struct {
	install mirror.Install
	lookups []mirror.Lookup
	serial  int64
	moved   bool
}

// Read implements mirror.Store. It goes at once unless another is in flight, and
// fails if others keep it waiting for readTimeout.
func (c *Client) Read(ctx context.Context, install mirror.Install, lookups []mirror.Lookup) (serial int64, err error) {
	request := &readRequest{install: install, lookups: lookups}
	c.mu.Lock()
	first := c.pending == nil || c.pending.lookups >= maxSharedLookups
	if first {
		c.pending = &sharedRead{done: make(chan struct{})}
	}
	joined := c.pending
	joined.requests, joined.lookups = append(joined.requests, request), joined.lookups+len(lookups)
	c.mu.Unlock()

	if first {
		c.flush(context.WithoutCancel(ctx), joined)
	}
	<-joined.done
	if joined.err == nil && request.moved {
		return 0, mirror.ErrMoved
	}
	return request.serial, joined.err
}

func (c *Client) flush(ctx context.Context, shared *sharedRead) {
	defer close(shared.done)
	select {
	case c.inFlight <- struct{}{}:
		defer func() { <-c.inFlight }()
	case <-time.After(c.readTimeout()):
		shared.err = errors.New("redis: too many reads are waiting")
	}
	runtime.Gosched() // requests that are ready to run get to join
	c.mu.Lock()
	if c.pending == shared {
		c.pending = nil
	}
	c.mu.Unlock()
	if shared.err == nil {
		shared.err = c.answer(ctx, shared.requests)
	}
}

// hashRead is the fields wanted of one shard, after its version.
type hashRead struct {
	key    string
	fields []string
	reply  *goredis.SliceCmd
	// taken counts the values that have been handed out.
	taken int
}

type hashReads map[[2]int64]*hashRead

func (h hashReads) of(lookup *mirror.Lookup) *hashRead {
	shard := shardOf(lookup.RowSet, lookup.ID)
	name := [2]int64{lookup.RowSet.Generation, int64(shard)}
	if h[name] == nil {
		h[name] = &hashRead{key: shardKey(lookup.RowSet, shard), fields: []string{versionName}}
	}
	return h[name]
}

func (c *Client) answer(ctx context.Context, requests []*readRequest) error {
	pipe, hashes, serials := c.redis.Pipeline(), hashReads{}, map[mirror.Install]*goredis.SliceCmd{}
	for _, request := range requests {
		if serials[request.install] == nil {
			serials[request.install] = pipe.HMGet(ctx, manifestKey(request.install), "serial")
		}
		for i := range request.lookups {
			hash := hashes.of(&request.lookups[i])
			hash.fields = append(hash.fields, request.lookups[i].ID)
		}
	}
	for _, hash := range hashes {
		hash.reply = pipe.HMGet(ctx, hash.key, hash.fields...)
	}
	if err := c.send(ctx, c.readTimeout(), pipe); err != nil {
		return err
	}
	for _, request := range requests {
		request.serial = firstNumber(serials[request.install])
		for i := range request.lookups {
			lookup := &request.lookups[i]
			hash := hashes.of(lookup)
			hash.taken++
			lookup.Value = textIn(hash.reply, hash.taken)
			if lookup.Immutable && lookup.Value == "" || !lookup.Immutable && firstNumber(hash.reply) != lookup.RowSet.Version {
				request.moved = true
			}
		}
	}
	return nil
}

// textIn is empty for a field that the hash lacks.
func textIn(reply *goredis.SliceCmd, field int) string {
	text, _ := reply.Val()[field].(string)
	return text
}

// firstNumber is 0 if the first field is missing, or not a number.
func firstNumber(reply *goredis.SliceCmd) int64 {
	number, _ := strconv.ParseInt(textIn(reply, 0), 10, 64)
	return number
}
