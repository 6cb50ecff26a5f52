package mcptool

import (
	"cmp"
	"context"
	"crypto"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"
	"github.com/modelcontextprotocol/go-sdk/auth"
)

const (
	keysFresh     = 5 * time.Minute // and so a key that is withdrawn stops working
	keysUsable    = time.Hour       // while the issuer is down
	fetchInterval = time.Second     // so that forged tokens cannot flood the issuer
	fetchTimeout  = 5 * time.Second
	outageRetry   = time.Minute // so that callers with a known key seldom wait for an issuer that hangs
	maxKeysBytes  = 1 << 20
)

var errIssuerDown = errors.New("the token cannot be checked, as the issuer's keys cannot be fetched; try again later")

// issuerKeys holds an issuer's public keys. [oidc.RemoteKeySet] would trust a withdrawn key for ever, and fetch for every bad token.
type issuerKeys struct {
	issuer   string
	client   *http.Client
	logger   *slog.Logger
	fetching chan struct{} // a lock whose wait ends with a context
	latest   atomic.Pointer[fetchedKeys]
}

// fetchedKeys is the state after an attempt. One that fails keeps the earlier keys.
type fetchedKeys struct {
	set            oidc.StaticKeySet
	fetched, tried time.Time
	failed         bool
}

func newIssuerKeys(config IssuerConfig) *issuerKeys {
	client := *cmp.Or(config.Client, &http.Client{})
	client.Transport = protectedOnly{cmp.Or(client.Transport, http.DefaultTransport)}
	k := &issuerKeys{issuer: config.URL, client: &client, logger: cmp.Or(config.Logger, slog.Default()), fetching: make(chan struct{}, 1)}
	k.latest.Store(&fetchedKeys{})
	return k
}

// protectedOnly keeps a redirect or the issuer's metadata from leading to plain HTTP.
type protectedOnly struct{ next http.RoundTripper }

func (p protectedOnly) RoundTrip(r *http.Request) (*http.Response, error) {
	if !isProtected(r.URL) {
		return nil, errors.New("want https, or http on loopback")
	}
	return p.next.RoundTrip(r)
}

// A signatureCheck is an [oidc.KeySet] for one token. It keeps its error, of which the verifier passes on only the text.
type signatureCheck struct {
	keys *issuerKeys
	err  error
}

func (c *signatureCheck) VerifySignature(ctx context.Context, token string) (payload []byte, _ error) {
	payload, c.err = c.keys.verify(ctx, token)
	return payload, c.err
}

func (k *issuerKeys) verify(ctx context.Context, token string) ([]byte, error) {
	arrived, keys := time.Now(), k.latest.Load()
	if arrived.Sub(keys.fetched) < keysFresh || keys.failed && arrived.Sub(keys.tried) < outageRetry {
		if payload, err := keys.verify(ctx, token); err == nil {
			return payload, nil
		}
	}
	keys, err := k.refresh(ctx, keys)
	if err != nil {
		return nil, errIssuerDown
	}
	payload, err := keys.verify(ctx, token)
	if err != nil && keys.failed {
		return nil, errIssuerDown
	}
	return payload, err
}

func (f *fetchedKeys) verify(ctx context.Context, token string) ([]byte, error) {
	if time.Since(f.fetched) >= keysUsable {
		return nil, errIssuerDown
	}
	return f.set.VerifySignature(ctx, token)
}

// refresh returns the outcome of a later attempt than seen. All who wait share one.
func (k *issuerKeys) refresh(ctx context.Context, seen *fetchedKeys) (*fetchedKeys, error) {
	select {
	case k.fetching <- struct{}{}:
		defer func() { <-k.fetching }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if latest := k.latest.Load(); latest != seen {
		return latest, nil
	}
	time.Sleep(fetchInterval - min(time.Since(seen.tried), fetchInterval))
	// The fetch is for everyone, so it neither ends with this request nor has its values.
	fetch, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	keys, err := k.fetch(fetch)
	next := *seen
	if next.tried, next.failed = time.Now(), err != nil; next.failed {
		k.logger.WarnContext(ctx, "the issuer's keys cannot be fetched", "issuer", k.issuer, "error", masked(err))
	} else {
		next.set.PublicKeys, next.fetched = keys, next.tried
	}
	k.latest.Store(&next)
	return &next, nil
}

func (k *issuerKeys) fetch(ctx context.Context) (keys []crypto.PublicKey, _ error) {
	address, err := k.discover(ctx)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	resp, err := k.client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	var set struct{ Keys []json.RawMessage }
	if resp.StatusCode != http.StatusOK || json.NewDecoder(io.LimitReader(resp.Body, maxKeysBytes)).Decode(&set) != nil {
		return nil, fmt.Errorf("%s answers %s, with no set of keys", address, resp.Status)
	}
	for _, data := range set.Keys {
		var key jose.JSONWebKey
		if key.UnmarshalJSON(data) == nil && key.IsPublic() && key.Use != "enc" { // one of an unknown kind must not spoil the rest
			keys = append(keys, key.Key)
		}
	}
	return keys, nil
}

// discover returns the address of the keys, by OpenID Connect's discovery or else by OAuth's (RFC 8414).
func (k *issuerKeys) discover(ctx context.Context) (string, error) {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, k.client), k.issuer)
	if err == nil {
		var metadata struct {
			Keys string `json:"jwks_uri"`
		}
		err = provider.Claims(&metadata)
		return metadata.Keys, err
	}
	if metadata, _ := auth.GetAuthServerMetadata(ctx, k.issuer, k.client); metadata != nil { // the first error says more
		return metadata.JWKSURI, nil
	}
	return "", err
}
