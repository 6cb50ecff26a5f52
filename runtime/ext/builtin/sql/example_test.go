package sql_test

import (
	"context"
	"fmt"
	"log"

	"github.com/toolgen-dev/toolgen/runtime/ext/builtin/sql"
)

func Example() {
	db, err := sql.New(sql.Config{Path: "testdata/planets.db"})
	if err != nil {
		log.Fatal(err)
	}
	args := `{"query": "SELECT name FROM planets WHERE moons > $1", "params": [0]}`
	result, err := db.QueryTool().Invoke(context.Background(), []byte(args))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Text())
	// Output: {"columns":["name"],"rows":[["Earth"],["Mars"]]}
}
