package git_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/git"
)

func Example() {
	repo, err := git.New(git.Config{Path: "."})
	if err != nil {
		log.Fatal(err)
	}
	_, err = repo.GitTool().Invoke(context.Background(), []byte(`{"action": "log", "ref": "--output=notes.txt"}`))
	fmt.Println(err)
	// Output: git: "--output=notes.txt" is not a ref; give a branch, tag or commit, and no options
}
