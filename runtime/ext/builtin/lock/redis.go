package lock

import (
	"context"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
)

const keyPrefix = redisconn.Reserved + "lock:1:"

// swapScript compares and swaps in one step. A key in its last millisecond, or with no expiry, still counts as held.
const swapScript = `
local key, from, to, ttl = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local holder = redis.call('GET', key) or ''
if holder ~= from then
	return {0, holder == '' and 0 or math.max(redis.call('PTTL', key), 1)}
end
if to == '' then
	redis.call('DEL', key)
else
	redis.call('SET', key, to, 'PX', ARGV[3])
end
return {1, ttl}`

type redisStore struct{ *goredis.Client }

func (s redisStore) swap(ctx context.Context, key, from, next string, ttl time.Duration) (bool, time.Duration, error) {
	answer, err := s.Eval(ctx, swapScript, []string{keyPrefix + key}, from, next, ttl.Milliseconds()).Int64Slice()
	if err != nil {
		// A second acquire or release would take the first one's work for someone else's.
		return false, 0, redisconn.Explain(err, from == next)
	}
	return answer[0] == 1, time.Duration(answer[1]) * time.Millisecond, nil
}
