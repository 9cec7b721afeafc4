package redisstore

import (
	"context"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/toolgen/toolgen/runtime"
)

var _ runtime.PendingStore = (*Store)(nil)

// leastPendingTimeout is the least time that Redis gets for a pending call. A cache
// can do without a slow Redis, but an answer that is given up halfway may be spent.
const leastPendingTimeout = 5 * time.Second

// An application's pending calls are in three keys: a hash of the records, and two sorted sets of their
// names, by the time at which each is dropped and by Run. None has a TTL, so that no volatile-* policy evicts it.
//
// The hash is stamped with the server's run_id, which changes when it restarts, and its replication ID,
// which changes when it is promoted. Either may have undone an answer, so the records are then dropped.
const pendingCommon = `
local records, byTime, byRun = KEYS[1], KEYS[2], KEYS[3]
local stamp = string.match(redis.call('INFO', 'server'), 'run_id:(%w+)') ..
	string.match(redis.call('INFO', 'replication'), 'master_replid:(%w+)')
local present = redis.call('EXISTS', records, byTime, byRun)
if present > 0 and (present < 3 or redis.call('HGET', records, 'stamp') ~= stamp) then
	redis.call('UNLINK', records, byTime, byRun)
end

local overhead = 600
local function drop(names)
	for _, name in ipairs(names) do
		redis.call('HINCRBY', records, 'bytes', -overhead - redis.call('HSTRLEN', records, name))
		redis.call('HDEL', records, name)
		redis.call('ZREM', byTime, name)
		redis.call('ZREM', byRun, name)
	end
end
drop(redis.call('ZRANGEBYSCORE', byTime, '-inf', redis.call('TIME')[1], 'LIMIT', 0, 100))
`

// The replies of swapPending, besides 0 for a record that holds something else.
const swapped, full = 1, 2

var (
	loadPending = redis.NewScript(pendingCommon + `
return redis.call('HGET', records, ARGV[1]) or ''`)

	// The client repeats a command whose reply was lost, and the record then holds the new data already.
	swapPending = redis.NewScript(pendingCommon + `
local name, old, new, dropAt, limit = ARGV[1], ARGV[2], ARGV[3], ARGV[4], tonumber(ARGV[5])
local held = redis.call('HGET', records, name) or ''
if held == new then return 1 end
if held ~= old then return 0 end
local bytes = tonumber(redis.call('HGET', records, 'bytes') or 0) + #new - #old
if old == '' then bytes = bytes + overhead end
if bytes > limit then return 2 end
local written = redis.pcall('HSET', records, name, new, 'bytes', bytes, 'stamp', stamp)
if type(written) == 'table' then
	if string.find(written.err, 'OOM') then return 2 end
	return written
end
redis.call('ZADD', byTime, dropAt, name)
redis.call('ZADD', byRun, 0, name)
return 1`)

	// A name is the Run, a colon and the ID, and a semicolon is the next character.
	forgetPending = redis.NewScript(pendingCommon + `
drop(redis.call('ZRANGEBYLEX', byRun, '[' .. ARGV[1] .. ':', '(' .. ARGV[1] .. ';'))
return 0`)
)

func pendingName(key runtime.PendingKey) string { return key.Run + ":" + key.ID }

// runPending runs one of the scripts above. It asks Redis even while the cache is taken for down.
func (s *Store) runPending(ctx context.Context, timeout time.Duration, script *redis.Script, args ...any) (any, error) {
	reply, err := askWithin(ctx, timeout, func(ctx context.Context) (any, error) {
		return script.Run(ctx, s.link.client, s.keys.pending(), args...).Result()
	})
	if err != nil {
		return nil, fmt.Errorf("redisstore: %w", err)
	}
	return reply, nil
}

// LoadPending implements [runtime.PendingStore].
func (s *Store) LoadPending(ctx context.Context, key runtime.PendingKey) ([]byte, error) {
	reply, err := s.runPending(ctx, max(s.timeout, leastPendingTimeout), loadPending, pendingName(key))
	record, _ := reply.(string)
	if record == "" {
		return nil, err
	}
	return []byte(record), nil
}

// SwapPending implements [runtime.PendingStore].
func (s *Store) SwapPending(ctx context.Context, change runtime.PendingChange) (bool, error) {
	args := []any{pendingName(change.Key), change.Old, change.New, change.Until.Unix(), change.Limit}
	reply, err := s.runPending(ctx, max(s.timeout, leastPendingTimeout), swapPending, args...)
	status, _ := reply.(int64)
	if status == full {
		return false, runtime.ErrPendingFull
	}
	return status == swapped, err
}

// ForgetPending implements [runtime.PendingStore]. After an error, the Run's calls may still be pending.
func (s *Store) ForgetPending(ctx context.Context, run string) error {
	_, err := s.runPending(ctx, s.timeout, forgetPending, run)
	return err
}
