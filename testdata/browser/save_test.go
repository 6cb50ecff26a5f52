//go:build integration

package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
)

// timedGo stands in for the go command, and notes how many nanoseconds each build takes.
const timedGo = `#!/bin/sh
[ "$1" = build ] || exec %[1]q "$@"
start=$(date +%%s%%N)
%[1]q "$@" || exit
echo $(($(date +%%s%%N) - start)) > %[2]q
`

// BenchmarkSave measures the time from a save until the page shows it, apart from the go command's build.
func BenchmarkSave(b *testing.B) {
	for _, tools := range []int{10, 1000} {
		b.Run(fmt.Sprint(tools, " tools"), func(b *testing.B) {
			shop := newProject(b)
			shop.save("tools.go", counters(tools))
			goCommand, err := exec.LookPath("go")
			check(b, err)
			bin := b.TempDir()
			took := filepath.Join(bin, "took")
			check(b, os.WriteFile(filepath.Join(bin, "go"), fmt.Appendf(nil, timedGo, goCommand, took), 0o777))
			b.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			url, _ := shop.dev("toolgen")
			p := open(b, url)
			p.see("count0 counts")

			var building time.Duration
			for b.Loop() {
				words := fmt.Sprint("saved at ", time.Now().UnixNano())
				shop.edit("tools.go", "// Count0", "// Count0 "+words)
				eval[bool](p, `new Promise(done => new MutationObserver(() => {
					if (document.querySelector(".pane .prose").textContent.includes(`+quote(words)+`)) requestAnimationFrame(() => done(true));
				}).observe(document.querySelector(".pane"), {childList: true, subtree: true}))`)
				text, err := os.ReadFile(took)
				check(b, err)
				nanos, err := strconv.Atoi(strings.TrimSpace(string(text)))
				check(b, err)
				building += time.Duration(nanos)
			}
			b.ReportMetric(float64(building.Milliseconds())/float64(b.N), "build-ms/op")
			b.ReportMetric(float64((b.Elapsed()-building).Milliseconds())/float64(b.N), "rest-ms/op")
		})
	}
}

// counters returns a package with n tools.
func counters(n int) string {
	var source strings.Builder
	source.WriteString("package shop\n")
	for i := range n {
		fmt.Fprintf(&source, "\n// Count%[1]d counts the goods on shelf s%[1]dx.\n//\n//toolgen:tool\nfunc Count%[1]d(row *int) int { return %[1]d000 }\n", i)
	}
	return source.String()
}
