package lock

import (
	"context"
	"fmt"
	"time"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/redisconn"
)

// A lease is "VERSION:HOLDER". Were the version in the key, two releases could each hold the same lock.
const keyPrefix = redisconn.Reserved + "lock:"

// swapScript compares and swaps in one step. It returns whether it did, the milliseconds left, and the version of a lease
// that was in the way. A key in its last millisecond, or with no expiry, still counts as held.
const swapScript = `
local key, from, to, ttl = KEYS[1], ARGV[1], ARGV[2], tonumber(ARGV[3])
local lease = redis.call('GET', key) or ''
if lease ~= from then
	return {0, lease == '' and 0 or math.max(redis.call('PTTL', key), 1), tonumber(lease:match('^(%d+):') or 0)}
end
if to == '' then
	redis.call('DEL', key)
else
	redis.call('SET', key, to, 'PX', ARGV[3])
end
return {1, ttl, 0}`

func leaseOf(holder string) string {
	if holder == nobody {
		return ""
	}
	return fmt.Sprintf("%d:%s", leaseVersion, holder)
}

type redisStore struct{ *goredis.Client }

func (s redisStore) swap(ctx context.Context, key, from, next string, ttl time.Duration) (bool, time.Duration, error) {
	answer, err := s.Eval(ctx, swapScript, []string{keyPrefix + key}, leaseOf(from), leaseOf(next), ttl.Milliseconds()).Int64Slice()
	if err != nil {
		// A second acquire or release would take the first one's work for someone else's.
		return false, 0, redisconn.Explain(err, from == next)
	}
	if version := int(answer[2]); version > leaseVersion {
		return false, 0, laterRelease(fmt.Sprintf("the lock %q", key), version)
	}
	return answer[0] == 1, time.Duration(answer[1]) * time.Millisecond, nil
}
