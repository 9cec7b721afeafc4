package redisstore

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"
)

// A large result travels in parts, so that no command comes near the timeout or
// holds Redis up for others. The first part is the entry's field "result". The
// others are named by their writer's token, so that two results never mix.
const partBytes = 256 << 10

func partField(token string, number int) string { return token + ":" + strconv.Itoa(number) }

// storeResult writes the lease's result, and so ends the lease.
func (l lease) storeResult(ctx context.Context, result []byte, ttl time.Duration) {
	first := result[:min(len(result), partBytes)]
	parts := 0
	for part := range slices.Chunk(result[len(first):], partBytes) {
		parts++
		if l.send(ctx, addPart, l.store.lease, partField(l.token, parts), part) != int64(1) {
			l.send(ctx, release, 0)
			return
		}
	}
	l.send(ctx, finish, ttl, first, parts)
}

// readResult returns the result that acquire found, unless it has gone since.
// found has its first part, its writer's token and the number of further parts.
func (l lease) readResult(ctx context.Context, found []any) (result []byte, ok bool) {
	first, _ := found[0].(string)
	writer, _ := found[1].(string)
	parts, _ := found[2].(int64)
	result = []byte(first)
	link := l.store.link
	for number := 1; number <= int(parts); number++ {
		reply, err := link.ask(ctx, func(ctx context.Context) (any, error) {
			return link.client.HGet(ctx, l.keys[0], partField(writer, number)).Result()
		})
		if err != nil && !errors.Is(err, redis.Nil) {
			link.fail(err)
		}
		if err != nil || ctx.Err() != nil {
			return nil, false
		}
		result = append(result, reply.(string)...)
	}
	return result, true
}
