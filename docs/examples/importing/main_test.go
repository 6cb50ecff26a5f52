package main

import (
	"os"
	"strings"
)

func Example() {
	group.Env = map[string]string{} // the go command needs the same settings as this test
	for _, variable := range os.Environ() {
		if name, value, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GO") {
			group.Env[name] = value
		}
	}
	main()
	// Output: {"city":"Berlin","highs":[15,20,25]}
}
