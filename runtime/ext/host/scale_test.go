package host_test

import (
	"fmt"
	goruntime "runtime"
	"strings"
	"testing"
)

// Bytes allocated stand for time, as they do not depend on the machine's load.
func TestCostGrowsWithTheFile(t *testing.T) {
	const model = "model: {provider: openai, name: m}\n"
	for name, c := range map[string]struct{ head, line, command string }{
		"a node for each tool":   {"flows:\n- name: f\n  nodes:\n", "  - {tool: t#}\n", "flow run f --yes"},
		"a flow for each tool":   {"flows:\n", "- {name: f#, nodes: [{tool: t#}]}\n", "list"},
		"an agent for each tool": {model + "agents:\n", "- {name: a#, tools: [t#]}\n", "list"},
	} {
		t.Run(name, func(t *testing.T) {
			allocated := func(n int) float64 {
				tools, rest := "tools:\n", c.head
				for i := range n {
					tools += fmt.Sprintf("- {type: probe, name: t%d, policy: {approval: true}}\n", i)
					rest += strings.ReplaceAll(c.line, "#", fmt.Sprint(i))
				}
				path := writeTools(t, tools+rest)
				var before, after goruntime.MemStats
				goruntime.ReadMemStats(&before)
				runOn(t, path, strings.Fields(c.command)...).has(t, 0, "", "")
				goruntime.ReadMemStats(&after)
				return float64(after.TotalAlloc - before.TotalAlloc)
			}
			if growth := allocated(320) / allocated(40); growth > 12 {
				t.Errorf("8 times the file took %.1f times the memory", growth)
			}
		})
	}
}
