package shell_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/shell"
)

func Example() {
	s, err := shell.New(shell.Config{AllowedCommands: []string{"ls", "wc"}})
	if err != nil {
		log.Fatal(err)
	}
	_, err = s.ShellTool().Invoke(context.Background(), []byte(`{"command": "rm notes.txt"}`))
	fmt.Println(err)
	// Output: shell: the call was refused: "rm" is not allowed; use one of these, with no folder before it: ls, wc
}
