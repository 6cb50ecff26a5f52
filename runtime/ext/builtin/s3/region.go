package s3

import (
	"net/http"
	"regexp"

	"github.com/minio/minio-go/v7"
)

// A regional is a client that signs for one region. With Amazon S3, it also uses that region's host.
type regional struct {
	*minio.Client
	region string // empty if the client asks the server
}

func (c *Client) in(region string) (*regional, error) {
	options := c.options
	options.Region = region
	client, err := minio.New(c.host, &options)
	return &regional{client, region}, err
}

var regionName = regexp.MustCompile(`^[\w-]{1,64}$`)

// do makes a request, and makes it once more if the server refuses it and names another region for the bucket.
func (c *Client) do(request func(*minio.Client) error) error {
	first := c.current.Load()
	err := request(first.Client)
	refusal := minio.ToErrorResponse(err)
	misdirected := refusal.StatusCode/100 == 3 || refusal.StatusCode == http.StatusBadRequest || refusal.StatusCode == http.StatusForbidden
	if !misdirected || refusal.Region == first.region || !regionName.MatchString(refusal.Region) {
		return err
	}
	second, err := c.in(refusal.Region)
	if err != nil {
		return err
	}
	c.current.Store(second)
	return request(second.Client)
}
