package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/toolgen-dev/toolgen/runtime/ext/host"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(yaml|console)\n(.*?)```")
	shellWord   = regexp.MustCompile(`'[^']*'|\S+`)
)

// Each YAML block of these pages loads, and each toolrun command prints what is shown, given the page's first block.
func TestManualsFilesAndCommands(t *testing.T) {
	t.Setenv("MODEL", "any")
	t.Setenv("WIKI_TOKEN", "any")
	t.Setenv("DATABASE_URL", "postgres://localhost/unused")
	for _, page := range []string{"guides/toolrun.md", "guides/flow.md", "reference/flows.md"} {
		t.Run(page, func(t *testing.T) {
			text, err := os.ReadFile("../../../../docs/" + page)
			if err != nil {
				t.Fatal(err)
			}
			blocks := fencedBlock.FindAllStringSubmatch(string(text), -1)
			first := folder{t, t.TempDir()}
			first.write("tools.yaml", blocks[0][2])
			t.Chdir(first.dir)
			for _, block := range blocks {
				if block[1] == "console" {
					replayConsole(t, block[2])
					continue
				}
				f := folder{t, t.TempDir()}
				f.write("tools.yaml", wholeFile(block[2]))
				f.run(0, "has no mistakes", "check")
			}
		})
	}
}

// wholeFile gives an excerpt the tools, and the flow around it, that it takes for granted.
func wholeFile(block string) string {
	const tools = "tools: [{type: calculator}, {type: fetch_url}, {type: read_file}, {type: write_file}]\n"
	switch {
	case strings.HasPrefix(block, "tools:"):
		return block
	case strings.HasPrefix(block, "nodes:"):
		const flow = "flows:\n- name: excerpt\n  input_schema: {type: object}\n  "
		return tools + flow + strings.ReplaceAll(block, "\n", "\n  ")
	}
	return tools + block
}

func replayConsole(t *testing.T, block string) {
	t.Helper()
	for _, exchange := range strings.Split("\n"+block, "\n$ toolrun ")[1:] {
		line, want, _ := strings.Cut(exchange, "\n")
		args := shellWord.FindAllString(line, -1)
		for i := range args {
			args[i] = strings.Trim(args[i], "'")
		}
		var got strings.Builder
		host.Run(t.Context(), args, strings.NewReader(""), &got, &got)
		if strings.TrimSpace(got.String()) != strings.TrimSpace(want) {
			t.Errorf("toolrun %s printed\n%s\nand the page has\n%s", line, &got, want)
		}
	}
}
