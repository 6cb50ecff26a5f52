package notes_test

import (
	"context"
	"fmt"

	"github.com/toolgen-dev/toolgen/docs/examples/notes"
	"github.com/toolgen-dev/toolgen/runtime"
)

func Example() {
	store := notes.NewStore()
	ctx := runtime.Provide(context.Background(), notes.User("user-17"))
	result, err := store.AddTool().Invoke(ctx, []byte(`{"text": "buy milk"}`))
	fmt.Println(result.Text(), err)

	_, err = store.AddTool().Invoke(ctx, []byte(`{"text": " "}`))
	fmt.Println(err)
	_, err = store.RemoveTool().Invoke(ctx, nil)
	fmt.Println(err)
	result, err = store.RemoveTool().Invoke(ctx, []byte(`{"word": "milk"}`))
	fmt.Println(result.Text(), err)
	// Output:
	// 1 <nil>
	// notes_add: the call was refused: the note is blank
	// notes_remove: the call waits for approval
	// {"removed":1,"left":0} <nil>
}
