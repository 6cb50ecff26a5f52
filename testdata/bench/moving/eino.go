package moving

import (
	"context"
	"fmt"

	"github.com/cloudwego/eino/components/tool"
	"github.com/cloudwego/eino/components/tool/utils"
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
