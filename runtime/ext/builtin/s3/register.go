package s3

import "github.com/toolgen-dev/toolgen/runtime/ext/builtin/internal/family"

//toolgen:type
type config = Config

func init() {
	family.Register(configSchema(), configFromJSON, nil, New, family.Summaries{
		"s3_list": "Lists the objects in an S3 bucket.",
		"s3_get":  "Reads a text object from an S3 bucket.",
		"s3_put":  "Stores a text object in an S3 bucket.",
	})
}
