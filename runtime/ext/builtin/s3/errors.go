package s3

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/internal/httpcall"
)

// explain words an error of the client for a model. Every request of these tools is safe to repeat.
func (c *Client) explain(err error) error {
	refusal, answered := errors.AsType[minio.ErrorResponse](err)
	if !answered {
		// The client replaces an EOF with words of its own.
		if failed, ok := errors.AsType[*url.Error](err); ok && strings.HasPrefix(failed.Err.Error(), "Connection closed") {
			err = io.EOF
		}
		return httpcall.Failed(c.host, err, true)
	}
	switch refusal.Code {
	case minio.NoSuchKey:
		return runtime.Hint(errors.New("there is no object with that key; list the bucket to see its keys"))
	case minio.NoSuchBucket:
		return fmt.Errorf("there is no bucket %q; the user should check bucket and endpoint_url", c.name)
	case "InvalidAccessKeyId", "SignatureDoesNotMatch":
		return fmt.Errorf("the server refused the login (%s); the user should check access_key_id and secret_access_key", refusal.Code)
	case "ExpiredToken", "InvalidToken", "TokenRefreshRequired":
		return fmt.Errorf("the server refused the session token (%s); the user should renew session_token and its keys", refusal.Code)
	}
	err = fmt.Errorf("the server answered %d %s: %.500s", refusal.StatusCode, refusal.Code, httpcall.Mask(refusal.Message, c.secrets...))
	if httpcall.IsTransient(refusal.StatusCode) || refusal.Code == "RequestTimeout" {
		return runtime.Transient(err)
	}
	return err
}
