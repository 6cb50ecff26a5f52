package moving

import (
	"context"
	"fmt"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
	"github.com/cloudwego/eino/compose"

	"github.com/toolgen-dev/toolgen/runtime"
	"github.com/toolgen-dev/toolgen/runtime/ext/einotool"
)

// Loan is a request to borrow.
type Loan struct {
	Title string `json:"title" jsonschema_description:"The book's title."`
	Weeks int    `json:"weeks" jsonschema:"description=For how long.,minimum=1,maximum=4"`
}

// LendBook lends a book.
//
//toolgen:tool
func LendBook(_ context.Context, loan Loan) (string, error) {
	return fmt.Sprintf("%s is due in %d weeks.", loan.Title, loan.Weeks), nil
}

func lendBefore() (tool.InvokableTool, error) {
	return utils.InferTool("lend_book", "Lends a book.", LendBook)
}

func lendAfter(ctx context.Context, notMoved ...tool.BaseTool) (compose.ToolsNodeConfig, error) {
	set, err := runtime.NewToolset([]*runtime.Tool{LendBookTool()})
	if err != nil {
		return compose.ToolsNodeConfig{}, err
	}
	config, err := einotool.ToolsNodeConfig(ctx, set)
	config.Tools = append(config.Tools, notMoved...)
	return config, err
}
