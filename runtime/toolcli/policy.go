package toolcli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/toolgen-dev/toolgen/runtime"
)

// A policy is one setting of a tool, under the name that its directive gives it.
type policy struct {
	name  string
	value any // true, a number or a string
}

// policies returns those that are in force.
func policies(tool *runtime.Tool) (set []policy) {
	config := tool.Config
	if limit := tool.Timeout(); limit > 0 {
		config.Timeout = &limit
	}
	for _, p := range runtime.Policies() {
		text := p.Get(&config)
		switch n, err := strconv.Atoi(text); {
		case text == "" || p.IsFlag() && text == "false":
		case p.IsFlag() && text == "true":
			set = append(set, policy{p.Key, true})
		case p.Syntax() == "N" && err == nil:
			set = append(set, policy{p.Key, n})
		default:
			set = append(set, policy{p.Key, text})
		}
	}
	return set
}

func policyWords(tool *runtime.Tool) string {
	var words []string
	for _, p := range policies(tool) {
		if p.value != true {
			p.name = fmt.Sprintf("%s=%v", p.name, p.value)
		}
		words = append(words, p.name)
	}
	if tool.MayPause() && !alwaysPauses(tool) {
		words = append(words, "may_pause")
	}
	return strings.Join(words, " ")
}

func alwaysPauses(tool *runtime.Tool) bool {
	return slices.ContainsFunc(policies(tool), func(p policy) bool { return p.name == "approval" || p.name == "external" })
}
