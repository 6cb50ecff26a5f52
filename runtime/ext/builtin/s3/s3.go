// Package s3 has the tools s3_list, s3_get and s3_put, for one bucket of Amazon S3 or a compatible server.
//
// The only credentials are the two configured keys, with a session token if they are temporary; without them, requests
// are anonymous. Temporary keys are not renewed. The environment, profile files and instance metadata are never consulted.
// The tools reach whatever those keys may in the bucket, so narrow
// them with the server's own policies. An object's key with a "." or ".." part is refused, because a server or proxy
// that tidies paths could take it to another bucket.
//
// If the server says that the bucket is in another region, the tools go there, and stay. An address that a redirect names
// is never followed.
//
// s3_get reads at most the first 256 KiB of an object, which must be UTF-8 text. s3_list returns at most 1,000 objects.
//
// The tools are tested against SeaweedFS, and have not been run against Amazon S3. Regions and session tokens are tested
// only against a server that imitates it.
package s3

//go:generate toolgen

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/service"
)

// Config configures the S3 tools.
type Config struct {
	// The bucket's name.
	Bucket string `json:"bucket"`
	// The bucket's region. It saves asking the server, which corrects a wrong one.
	Region string `json:"region,omitempty"`
	// The server, such as "http://localhost:9000". By default Amazon S3.
	EndpointURL string `json:"endpoint_url,omitempty"`
	// The access key. Leave out both keys for a public bucket.
	AccessKeyID string `json:"access_key_id,omitempty"` //toolgen:field secret
	// The access key's secret.
	SecretAccessKey string `json:"secret_access_key,omitempty"` //toolgen:field secret
	// The token that comes with temporary keys.
	SessionToken string `json:"session_token,omitempty"` //toolgen:field secret
	// Whether the server's TLS certificate is checked, as it is by default.
	Verify *bool `json:"verify,omitempty"`
}

// A Client has the tools of one bucket.
//
//toolgen:defaults prefix=s3_
type Client struct {
	name      string
	host      string
	options   minio.Options
	current   atomic.Pointer[regional]
	transport *http.Transport
	secrets   []string
}

// New returns a client. It connects to nothing.
func New(config Config) (*Client, error) {
	if config.Bucket == "" || strings.Contains(config.Bucket, "/") {
		return nil, errors.New("bucket must be a bucket's name alone, without s3:// or a path")
	}
	if (config.AccessKeyID == "") != (config.SecretAccessKey == "") {
		return nil, errors.New("set both access_key_id and secret_access_key, or neither")
	}
	if config.SessionToken != "" && config.AccessKeyID == "" {
		return nil, errors.New("session_token needs the access_key_id and secret_access_key that came with it")
	}
	endpoint, err := service.ParseBase("endpoint_url", cmp.Or(config.EndpointURL, "https://s3.amazonaws.com"))
	if err != nil {
		return nil, err
	}
	if endpoint.Path != "" || endpoint.User != nil {
		return nil, errors.New("endpoint_url must be the server alone, without a path or a login")
	}
	secure := endpoint.Scheme == "https"
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if config.Verify != nil && !*config.Verify {
		transport.TLSClientConfig = &tls.Config{InsecureSkipVerify: true}
	}
	c := &Client{
		name: config.Bucket, host: endpoint.Host, transport: transport,
		secrets: []string{config.SessionToken, config.SecretAccessKey, config.AccessKeyID},
		options: minio.Options{
			Creds:      credentials.NewStaticV4(config.AccessKeyID, config.SecretAccessKey, config.SessionToken),
			Secure:     secure,
			Transport:  transport,
			MaxRetries: 1, // One attempt: the runtime does the retrying.
		},
	}
	first, err := c.in(config.Region)
	if err != nil {
		return nil, err
	}
	c.current.Store(first)
	return c, nil
}

// Close ends the idle connections.
func (c *Client) Close() error {
	c.transport.CloseIdleConnections()
	return nil
}
