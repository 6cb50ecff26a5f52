package redis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	goredis "github.com/redis/go-redis/v9"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/whole"
)

const scanBatch = 250

func ping(ctx context.Context, db *goredis.Client, _ command) (reply, error) {
	return reply{OK: true}, db.Ping(ctx).Err()
}

func get(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	// Unlike GET, this reads only the start of a huge value, but it cannot tell an empty one from none.
	value, err := db.GetRange(ctx, c.Key, 0, int64(whole.Bytes(ctx, maxReplyBytes))).Result()
	if err == nil && value == "" {
		return lookUp(ctx, db.Get(ctx, c.Key))
	}
	return found(ctx, value), err
}

func hget(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return lookUp(ctx, db.HGet(ctx, c.Key, *c.Field))
}

func lookUp(ctx context.Context, answer *goredis.StringCmd) (reply, error) {
	value, err := answer.Result()
	if errors.Is(err, goredis.Nil) {
		return reply{Found: new(false)}, nil
	}
	return found(ctx, value), err
}

func set(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return reply{OK: true}, db.Set(ctx, c.Key, *c.Value, c.TTL).Err()
}

func del(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	n, err := db.Del(ctx, c.Key).Result()
	return reply{Found: new(n > 0)}, err
}

func exists(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	n, err := db.Exists(ctx, c.Key).Result()
	return reply{Found: new(n > 0)}, err
}

func ttl(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	const noKey, noExpiry = -2, -1
	left, err := db.PTTL(ctx, c.Key).Result()
	if left == noKey || left == noExpiry {
		return reply{Found: new(left == noExpiry)}, err
	}
	return reply{Found: new(true), TTL: &left}, err
}

func expire(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	ok, err := db.PExpire(ctx, c.Key, c.TTL).Result()
	return reply{Found: &ok}, err
}

func incr(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	step := int64(1)
	if c.Value != nil && *c.Value != "" {
		var err error
		if step, err = strconv.ParseInt(*c.Value, 10, 64); err != nil {
			return reply{}, runtime.Hint(errors.New(`for incr, value must be a whole number such as "5" or "-1"`))
		}
	}
	n, err := db.IncrBy(ctx, c.Key, step).Result()
	if goredis.HasErrorPrefix(err, "value is not an integer") {
		err = runtime.Hint(fmt.Errorf("%q does not hold a whole number; set it to one first", c.Key))
	}
	return counted(n, err)
}

func rpush(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return counted(db.RPush(ctx, c.Key, *c.Value).Result())
}

func sadd(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return counted(db.SAdd(ctx, c.Key, *c.Member).Result())
}

func hset(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return counted(db.HSet(ctx, c.Key, *c.Field, *c.Value).Result())
}

func publish(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return counted(db.Publish(ctx, c.Channel, *c.Message).Result())
}

func lrange(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	length, err := db.LLen(ctx, c.Key).Result()
	r := newReply(ctx)
	r.Count, r.Items = &length, []string{}
	start, stop := max(index(c.Start, length), 0), min(index(c.Stop, length), length-1)
	if err != nil || start > stop {
		return r, err
	}
	items, err := db.LRange(ctx, c.Key, start, min(stop, start+int64(r.maxItems))).Result()
	for _, item := range items {
		r.add(item)
	}
	return r, err
}

func index(i, length int64) int64 {
	if i < 0 {
		return length + i
	}
	return i
}

func list(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return collect(ctx, db.Scan(ctx, 0, cmp.Or(c.Pattern, "*"), maxItems).Iterator(), reserved)
}

func smembers(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	return collect(ctx, db.SScan(ctx, c.Key, 0, "", scanBatch).Iterator(), func(string) bool { return false })
}

// collect sorts what a scan finds, which may give an item more than once.
func collect(ctx context.Context, scan *goredis.ScanIterator, hidden func(string) bool) (reply, error) {
	r, seen := newReply(ctx), map[string]bool{}
	r.Items = []string{}
	for scan.Next(ctx) {
		item := scan.Val()
		if seen[item] || hidden(item) {
			continue
		}
		seen[item] = true
		if r.add(item); r.Truncated {
			break
		}
	}
	slices.Sort(r.Items)
	return r, scan.Err()
}

func hgetall(ctx context.Context, db *goredis.Client, c command) (reply, error) {
	r := newReply(ctx)
	r.Fields = map[string]string{}
	scan := db.HScan(ctx, c.Key, 0, "", scanBatch).Iterator()
	var pair []string // The scan gives a field, then its value.
	for scan.Next(ctx) {
		if pair = append(pair, scan.Val()); len(pair) < 2 {
			continue
		}
		if !r.admits(len(pair[0]) + len(pair[1])) {
			break
		}
		r.Fields[r.fit(pair[0])] = r.fit(pair[1])
		pair = pair[:0]
	}
	return r, scan.Err()
}
