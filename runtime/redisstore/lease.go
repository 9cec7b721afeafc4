package redisstore

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// The scripts take a result's key and then its generations' keys, and as
// arguments the caller's token and a lifetime in milliseconds.
//
// A generation is a random word, and to forget is to delete it. A result counts
// only while its stamp matches its generations and the server's run_id. So a key
// that is evicted, or comes back from a snapshot or a lagging replica, can cost
// a result but never revive one.
const common = `
local entry, token, lifetime = KEYS[1], ARGV[1], tonumber(ARGV[2])
local function keep()
	redis.call('PEXPIRE', entry, ARGV[2])
	for i = 2, #KEYS do
		if redis.call('PTTL', KEYS[i]) < lifetime then redis.call('PEXPIRE', KEYS[i], ARGV[2]) end
	end
end
local function held() return redis.call('HGET', entry, 'holder') == token end
`

// acquired is acquire's reply where there is no result, and nobody else holds the lease.
const acquired = 1

var (
	acquire = redis.NewScript(common + `
local stamp = string.match(redis.call('INFO', 'server'), 'run_id:(%w+)')
for i = 2, #KEYS do
	local generation = redis.call('GET', KEYS[i])
	if not generation then
		generation = token .. table.concat(redis.call('TIME'), '.')
		redis.call('SET', KEYS[i], generation, 'PX', ARGV[2])
	end
	stamp = stamp .. ' ' .. generation
end
if redis.call('HGET', entry, 'stamp') == stamp and not held() then
	local found = redis.call('HMGET', entry, 'result', 'writer', 'parts')
	if not found[1] then return 0 end
	return {found[1], found[2], tonumber(found[3])}
end
redis.call('DEL', entry)
redis.call('HSET', entry, 'stamp', stamp, 'holder', token)
keep()
return 1`)

	renew = redis.NewScript(common + `
if held() then keep() end
return 0`)

	// A Redis that has no room for a large result is not down, hence pcall.
	addPart = redis.NewScript(common + `
if not held() or redis.pcall('HSET', entry, ARGV[3], ARGV[4]) ~= 1 then return 0 end
keep()
return 1`)

	finish = redis.NewScript(common + `
if held() then
	if type(redis.pcall('HSET', entry, 'result', ARGV[3], 'writer', token, 'parts', ARGV[4])) == 'table' then
		return redis.call('DEL', entry)
	end
	redis.call('HDEL', entry, 'holder')
	keep()
end
return 0`)

	release = redis.NewScript(common + `
if held() then redis.call('DEL', entry) end
return 0`)
)

// A lease is one caller's claim to run a call for all replicas.
type lease struct {
	store *Store
	keys  []string
	token string
}

// send returns a script's reply, or nil if Redis gave none.
func (l lease) send(ctx context.Context, script *redis.Script, lifetime time.Duration, more ...any) any {
	args := append([]any{l.token, max(lifetime.Milliseconds(), 1)}, more...)
	link := l.store.link
	reply, err := link.ask(ctx, func(ctx context.Context) (any, error) {
		return script.Run(ctx, link.client, l.keys, args...).Result()
	})
	switch {
	case err == nil:
		return reply
	case script == renew:
		link.fail(err)
	default:
		link.fail(err, l.keys[0]) // delete the entry later, lest others wait on a lease that nobody holds
	}
	return nil
}

// hold runs the call, renewing the lease meanwhile, and stores its result.
func (l lease) hold(ctx context.Context, ttl time.Duration, run func(context.Context) ([]byte, error)) (result []byte, err error) {
	stop := make(chan struct{})
	returned := false // stays so if run panics
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for tick := time.Tick(l.store.lease / 3); ; {
			select {
			case <-stop:
				return
			case <-tick:
				l.send(ctx, renew, l.store.lease)
			}
		}
	})
	defer func() {
		close(stop)
		renewing.Wait()
		if returned && err == nil {
			l.storeResult(ctx, result, ttl)
		} else {
			l.send(ctx, release, 0)
		}
	}()
	result, err = run(ctx)
	returned = true
	return result, err
}
