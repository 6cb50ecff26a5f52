package mcptool

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"golang.org/x/time/rate"
)

const (
	signedInRate = 600
	// maxCounted bounds each of a limiter's two tables. Past it, those who have been quiet the longest begin anew.
	maxCounted = 50_000
)

// A limiter gives each caller a minute's requests, which they may spend at once, and which come back evenly.
type limiter struct {
	perMinute int
	exceeded  error

	mu sync.Mutex
	// A caller who has been quiet for a minute has all their requests again, and is dropped with the older table.
	recent, older map[[sha256.Size]byte]*rate.Limiter
	turned        time.Time
}

func (l *limiter) allowanceOf(caller string) *rate.Limiter {
	key := sha256.Sum256([]byte(caller)) // which is of one size, however long the name
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.turned) >= time.Minute || len(l.recent) >= maxCounted {
		l.recent, l.older, l.turned = map[[sha256.Size]byte]*rate.Limiter{}, l.recent, time.Now()
	}
	if l.recent[key] == nil {
		if l.recent[key] = l.older[key]; l.recent[key] == nil {
			l.recent[key] = rate.NewLimiter(rate.Limit(float64(l.perMinute)/60), l.perMinute)
		}
	}
	return l.recent[key]
}

func limitRate(perMinute int, next http.Handler) http.Handler {
	l := &limiter{perMinute: perMinute, exceeded: fmt.Errorf("a caller may make %d requests a minute; try again later", perMinute)}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		allowance := l.allowanceOf(httpCaller(r.Context(), auth.TokenInfoFromContext(r.Context())))
		if r.Method != http.MethodDelete && !allowance.Allow() { // anyone may end their session
			refuseForNow(w, http.StatusTooManyRequests, max(time.Minute/time.Duration(perMinute), time.Second), l.exceeded)
			return
		}
		if r.Header.Get(headerVersion) < firstUnbatched {
			r = r.WithContext(context.WithValue(r.Context(), batchKey{}, &batchCharge{allowance: allowance, exceeded: l.exceeded}))
		}
		next.ServeHTTP(w, r)
	})
}

// A batchCharge counts each further message of one HTTP request as a request.
type batchCharge struct {
	allowance *rate.Limiter
	exceeded  error
	begun     atomic.Bool
}

type batchKey struct{}

func chargeMessage(ctx context.Context) error {
	if b, ok := ctx.Value(batchKey{}).(*batchCharge); ok && b.begun.Swap(true) && !b.allowance.Allow() {
		return b.exceeded
	}
	return nil
}
