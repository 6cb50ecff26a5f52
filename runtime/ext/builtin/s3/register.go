package s3

import (
	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/registry"
)

func init() {
	registry.Register(
		define("s3_list", "Lists the objects in an S3 bucket.", (*Bucket).ListTool),
		define("s3_get", "Reads a text object from an S3 bucket.", (*Bucket).GetTool),
		define("s3_put", "Stores a text object in an S3 bucket.", (*Bucket).PutTool),
	)
}

func define(name, summary string, tool func(*Bucket) *runtime.Tool) registry.Type {
	return registry.Define(name, summary, ConfigSchema(), ConfigFromJSON, func(_ registry.Env, config Config) (runtime.Source, error) {
		bucket, err := New(config)
		if err != nil {
			return nil, err
		}
		return registry.Single(tool(bucket), bucket), nil
	})
}
