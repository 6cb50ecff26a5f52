package moving

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/compose"
	"github.com/cloudwego/eino/schema"
	"github.com/eino-contrib/jsonschema"

	"github.com/toolgen-dev/toolgen/runtime"
)

// ForEino returns the tools of set as Eino's.
func ForEino(ctx context.Context, set *runtime.Toolset) ([]tool.BaseTool, error) {
	tools, err := set.Tools(ctx)
	if err != nil {
		return nil, err
	}
	var adapted []tool.BaseTool
	for _, t := range tools {
		adapted = append(adapted, einoTool{set, t})
	}
	return adapted, nil
}

type einoTool struct {
	set  *runtime.Toolset
	tool *runtime.Tool
}

func (e einoTool) Info(context.Context) (*schema.ToolInfo, error) {
	var input jsonschema.Schema
	if err := json.Unmarshal(e.tool.InputSchema, &input); err != nil {
		return nil, err
	}
	return &schema.ToolInfo{Name: e.tool.Name, Desc: e.tool.Description, ParamsOneOf: schema.NewParamsOneOfByJSONSchema(&input)}, nil
}

// InvokableRun returns a failed call as text for the model, since an error would end Eino's run.
func (e einoTool) InvokableRun(ctx context.Context, args string, _ ...tool.Option) (string, error) {
	batch, err := e.set.Run(ctx, []runtime.Call{{ID: compose.GetToolCallID(ctx), Name: e.tool.Name, Args: []byte(args)}})
	if err != nil {
		return "", err
	}
	if batch.Paused() {
		return "", fmt.Errorf("%s waits for a person; give the context an approver", e.tool.Name)
	}
	return batch.Outcomes()[0].Text, nil
}
