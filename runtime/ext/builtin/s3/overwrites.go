package s3

import (
	"context"
	"encoding/json"

	"github.com/minio/minio-go/v7"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Overwrites reports whether a call of s3_put may replace an object, as it may wherever the server
// does not say that there is none. It fits [runtime.Config.ApproveIf].
func (c *Client) Overwrites(ctx context.Context, call runtime.Call) (bool, error) {
	var args struct{ Key string }
	if err := json.Unmarshal(call.Args, &args); err != nil {
		return false, err
	}
	if err := checkKey(args.Key); err != nil {
		return false, err
	}
	err := c.do(func(client *minio.Client) error {
		_, err := client.StatObject(ctx, c.name, args.Key, minio.StatObjectOptions{})
		return err
	})
	return minio.ToErrorResponse(err).Code != minio.NoSuchKey, nil
}
