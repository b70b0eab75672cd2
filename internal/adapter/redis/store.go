package redis

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"github.com/cespare/xxhash/v2"
	goredis "github.com/redis/go-redis/v9"

	"leaderboard/internal/app/mirror"
)

const (
	manifestTTL = 5 * time.Minute
	// installsKey lists the installs that have published, and lasts as long as a manifest.
	installsKey = "leaderboard:installs"
	// trackedTTL is as long as the longest-lived row set lasts.
	trackedTTL = time.Hour
	// versionName is the hash field that holds a shard's version. No id is spelt that way.
	versionName = "\xff"
)

func manifestKey(install mirror.Install) string { return "leaderboard:config:" + string(install) }

// trackedKey lists an install's row sets.
func trackedKey(install mirror.Install) string { return "leaderboard:sheets:" + string(install) }

// shardKey names the hash that holds a shard's rows.
func shardKey(rowSet *mirror.RowSet, shard int) string {
	return rowSet.Name + ":{" + generationOf(*rowSet) + "." + strconv.Itoa(shard) + "}"
}

func generationOf(rowSet mirror.RowSet) string { return strconv.FormatInt(rowSet.Generation, 36) }

func shardOf(rowSet *mirror.RowSet, id string) int {
	return int(xxhash.Sum64String(id) % uint64(rowSet.Shards))
}

// Shards implements mirror.Store.
func (c *Client) Shards() int { return c.shards }

// Installs implements mirror.Store.
func (c *Client) Installs(ctx context.Context) (installs []mirror.Install, err error) {
	pipe := c.redis.Pipeline()
	listed := pipe.SMembers(ctx, installsKey)
	if err := c.send(ctx, c.readTimeout(), pipe); err != nil {
		return nil, err
	}
	manifests := map[mirror.Install]*goredis.IntCmd{}
	for _, name := range listed.Val() {
		manifests[mirror.Install(name)] = pipe.Exists(ctx, manifestKey(mirror.Install(name)))
	}
	err = c.send(ctx, c.readTimeout(), pipe)
	for install, exists := range manifests {
		if exists.Val() > 0 {
			installs = append(installs, install)
		}
	}
	return installs, err
}

// Manifest implements mirror.Store.
func (c *Client) Manifest(ctx context.Context, install mirror.Install, known int64) (serial int64, encoded []byte, err error) {
	serial, err = c.Read(ctx, install, nil)
	if err != nil || serial == known {
		return serial, nil, err
	}
	pipe := c.redis.Pipeline()
	reply := pipe.HMGet(ctx, manifestKey(install), "serial", "manifest")
	if err := c.send(ctx, c.readTimeout(), pipe); err != nil {
		return 0, nil, err
	}
	return firstNumber(reply), []byte(textIn(reply, 1)), nil
}

const announceScript = `
local serial = redis.call('HGET', KEYS[1], 'serial')
if ARGV[1] ~= '0' and serial ~= ARGV[1] or ARGV[1] == '0' and tonumber(serial) then return 0 end
redis.call('HSET', KEYS[1], 'serial', ARGV[2], 'manifest', ARGV[3])
return redis.call('PEXPIRE', KEYS[1], ARGV[4])`

// Announce implements mirror.Store.
func (c *Client) Announce(ctx context.Context, install mirror.Install, from, serial int64, encoded []byte) error {
	pipe := c.redis.Pipeline()
	pipe.SAdd(ctx, installsKey, string(install))
	pipe.Expire(ctx, installsKey, manifestTTL)
	return c.sendScripts(ctx, pipe, pipe.Eval(ctx, announceScript, []string{manifestKey(install)}, from, serial, encoded, manifestTTL.Milliseconds()))
}

// writeScript takes the version expected, the lifetime, the number of rows to delete,
// their ids, and then an id and its value for each other row.
const writeScript = `
local version, deleted = tonumber(ARGV[1]), tonumber(ARGV[3])
if tonumber(redis.call('HGET', KEYS[1], '\255') or 0) ~= version then return 0 end
redis.call('HSET', KEYS[1], '\255', version + 1, unpack(ARGV, 4 + deleted))
if deleted > 0 then redis.call('HDEL', KEYS[1], unpack(ARGV, 4, 3 + deleted)) end
return redis.call('PEXPIRE', KEYS[1], ARGV[2])`

// Write implements mirror.Store. Lua limits it to about 3,900 rows for a shard.
func (c *Client) Write(ctx context.Context, rowSet mirror.RowSet, rows []mirror.Row) error {
	deleted, kept := make([][]any, rowSet.Shards), make([][]any, rowSet.Shards)
	for _, row := range rows {
		if shard := shardOf(&rowSet, row.ID); row.Value == "" {
			deleted[shard] = append(deleted[shard], row.ID)
		} else {
			kept[shard] = append(kept[shard], row.ID, row.Value)
		}
	}
	pipe, replies := c.redis.Pipeline(), make([]*goredis.Cmd, rowSet.Shards)
	for shard := range replies {
		args := slices.Concat([]any{rowSet.Version, rowSet.TTL.Milliseconds(), len(deleted[shard])}, deleted[shard], kept[shard])
		replies[shard] = pipe.Eval(ctx, writeScript, []string{shardKey(&rowSet, shard)}, args...)
	}
	return c.sendScripts(ctx, pipe, replies...)
}

// Whole implements mirror.Store.
func (c *Client) Whole(ctx context.Context, rowSets []mirror.RowSet) (whole []mirror.RowSet, err error) {
	for some := range slices.Chunk(rowSets, maxSharedLookups/c.shards) {
		pipe, versions := c.redis.Pipeline(), make([][]*goredis.SliceCmd, len(some))
		for i := range some {
			for shard := range some[i].Shards {
				versions[i] = append(versions[i], pipe.HMGet(ctx, shardKey(&some[i], shard), versionName))
			}
		}
		if err := c.send(ctx, c.readTimeout(), pipe); err != nil {
			return nil, err
		}
		for i, rowSet := range some {
			if !slices.ContainsFunc(versions[i], func(reply *goredis.SliceCmd) bool { return firstNumber(reply) != rowSet.Version }) {
				whole = append(whole, rowSet)
			}
		}
	}
	return whole, nil
}

// sendScripts sends scripts that return 0 when they find the wrong version.
func (c *Client) sendScripts(ctx context.Context, pipe goredis.Pipeliner, replies ...*goredis.Cmd) error {
	if err := c.send(ctx, writeTimeout, pipe); err != nil {
		return err
	}
	for _, reply := range replies {
		if done, _ := reply.Bool(); !done {
			return mirror.ErrMoved
		}
	}
	return nil
}

func eachKey(rowSets []mirror.RowSet, visit func(key string, ttl time.Duration)) {
	for _, rowSet := range rowSets {
		for shard := range rowSet.Shards {
			visit(shardKey(&rowSet, shard), rowSet.TTL)
		}
	}
}

// Track implements mirror.Store.
func (c *Client) Track(ctx context.Context, install mirror.Install, rowSets []mirror.RowSet) (tracked []mirror.RowSet, err error) {
	pipe := c.redis.Pipeline()
	for _, rowSet := range rowSets {
		encoded, _ := json.Marshal(rowSet) // a string and numbers cannot fail
		pipe.HSet(ctx, trackedKey(install), generationOf(rowSet), encoded)
	}
	pipe.Expire(ctx, trackedKey(install), trackedTTL)
	listed := pipe.HVals(ctx, trackedKey(install))
	err = c.send(ctx, writeTimeout, pipe)
	for _, encoded := range listed.Val() {
		var rowSet mirror.RowSet
		if json.Unmarshal([]byte(encoded), &rowSet) == nil {
			tracked = append(tracked, rowSet)
		}
	}
	return tracked, err
}

// Renew implements mirror.Store.
func (c *Client) Renew(ctx context.Context, install mirror.Install, rowSets []mirror.RowSet) error {
	pipe := c.redis.Pipeline()
	pipe.Expire(ctx, manifestKey(install), manifestTTL)
	pipe.Expire(ctx, installsKey, manifestTTL)
	pipe.Expire(ctx, trackedKey(install), trackedTTL)
	eachKey(rowSets, func(key string, ttl time.Duration) { pipe.Expire(ctx, key, ttl) })
	return c.send(ctx, writeTimeout, pipe)
}

// Drop implements mirror.Store.
func (c *Client) Drop(ctx context.Context, install mirror.Install, rowSets []mirror.RowSet) error {
	pipe := c.redis.Pipeline()
	eachKey(rowSets, func(key string, _ time.Duration) { pipe.Unlink(ctx, key) })
	if err := c.send(ctx, writeTimeout, pipe); err != nil {
		return err // they stay listed, for the next turn
	}
	for _, rowSet := range rowSets {
		pipe.HDel(ctx, trackedKey(install), generationOf(rowSet))
	}
	return c.send(ctx, writeTimeout, pipe)
}
