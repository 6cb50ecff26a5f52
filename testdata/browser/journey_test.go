//go:build integration

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestIntegrationFromInit(t *testing.T) {
	shop := newProject(t)
	shop.run("toolgen", "init")
	url, stop := shop.dev("toolgen")
	p := open(t, url)
	p.see("greet returns a greeting for a person.", "readonly", "tools.go:12")
	p.until(`!location.href.includes("token")`)
	eval[bool](p, "window.neverReloaded = true")

	p.click("Try it")
	p.write("name", "Ada")
	p.click("Run")
	p.see("Succeeded", "Hello, Ada!")

	p.write("name", "Grace")
	shop.edit("tools.go", "Greet(name string)", "Greet(name string, loud *bool)")
	shop.edit("tools.go", "tool readonly", "tool approval")
	shop.edit("tools.go", `"Hello, "`, `"Welcome, "`)
	p.see("loud", "approval")
	p.press(" H")
	p.holds("name", "Grace H")
	if generated := shop.read("tools_gen.go"); !strings.Contains(generated, "Approval") {
		t.Errorf("the output was not written again:\n%s", generated)
	}
	p.click("Run")
	p.click("Approve")
	p.see("Welcome, Grace H!")

	shop.edit("tools.go", "tool approval", "tool aproval")
	p.see("The source has 1 problem", "The last good build")
	p.click("Show the problems")
	p.see("tools.go:10:16", "//toolgen:tool aproval")
	p.inspect("problems")

	shop.edit("tools.go", "tool aproval", "tool approval")
	shop.edit("tools.go", `+ name +`, `+ nme +`)
	p.see("undefined: nme", "tools.go:13:23", `return "Welcome, " + nme`)
	p.click("Try")
	p.write("name", "Edsger")
	p.click("Run")
	p.click("Approve")
	p.see("Welcome, Edsger!")
	p.inspect("broken")

	shop.edit("tools.go", `+ nme + "!"`, `+ name + "?"`)
	p.seeNo("The source has")
	p.click("Run")
	p.click("Approve")
	p.see("Welcome, Edsger?")
	p.click("Problems")
	p.see("No problems")
	p.inspect("no-problems")

	stop()
	p.see("The server does not answer")
	p.click("Try")
	p.holds("name", "Edsger")
	p.until("window.neverReloaded")
}

func TestIntegrationPackageMainAndItsImports(t *testing.T) {
	shop := newProject(t)
	shop.save("words/words.go", "package words\n\nconst Hello = \"Hello\"\n")
	shop.save("main.go", `package main

import (
	"net"

	"example.com/shop/words"
)

//toolgen:provide
func listen() (*net.UnixListener, error) {
	return net.ListenUnix("unix", &net.UnixAddr{Name: "@`+t.Name()+shop.dir[len(shop.dir)-20:]+`"})
}

// Greet holds an address that only one process can have.
//
//toolgen:tool
//toolgen:param held inject
func Greet(held *net.UnixListener) string { return words.Hello }

func main() { missing() }
`)
	url, _ := shop.dev("toolgen")
	p := open(t, url)
	p.see("There is no good build yet")
	p.click("Problems")
	p.see("undefined: missing", "main.go:20:15", "func main() { missing() }")
	shop.edit("main.go", "missing()", "")
	p.see("No problems")

	p.click("Try")
	p.click("Run")
	p.see("Hello")
	shop.edit("words/words.go", `"Hello"`, `"Salut"`)
	// Calls go on while one process gives way to the next.
	p.until(`document.body.innerText.includes("Salut") ||
		(document.querySelector("#try .badge").textContent !== "Running" && ` + named("button", "Run") + `.click(), false)`)
}

func TestIntegrationThousandTools(t *testing.T) {
	shop := newProject(t)
	shop.save("tools.go", counters(1000))
	url, _ := shop.dev("toolgen")
	p := open(t, url)
	p.see("1,000 tools")
	p.click("openai")
	p.see("takes 128 tools in a request, and there are 1000")
	p.inspect("thousand")

	t.Logf("a search that finds all 1,000 tools is drawn in %.0f ms", eval[float64](p, `(async input => {
		const times = [];
		for (const query of ["c", "co", "cou", "coun", "count"]) {
			const start = performance.now();
			input.value = query;
			input.dispatchEvent(new Event("input"));
			await new Promise(done => requestAnimationFrame(() => setTimeout(done)));
			times.push(performance.now() - start);
		}
		return times.sort((a, b) => a - b)[2];
	})(`+control("Search tools")+`)`))

	p.click("Show more")
	p.click("count150")
	p.until(named("#tools h2", "count150"))
	p.press("/")
	p.until(control("Search tools") + " === document.activeElement")
	p.write("Search tools", "shelf s987x"+kb.Enter)
	p.see("1 of 1,000 tools")
	p.until(named("#tools h2", "count987"))
	p.click("Try it")
	p.click("Run")
	p.see("987000")
}

func TestIntegrationCrashInANarrowWindow(t *testing.T) {
	shop := newProject(t)
	shop.save("tools.go", `package shop

import "os"

// Quit has a long form, and ends the process.
//
//toolgen:tool
func Quit(a, b, c, d, e, f, g, h, i, j, k, l string) { os.Exit(3) }
`)
	url, _ := shop.dev("toolgen")
	p := open(t, url)
	p.do(chromedp.EmulateViewport(900, 600))
	p.try("quit")
	p.write("a", "x")
	p.press(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))
	p.see("the tools' process ended (exit status 3)")
	p.until(named("button", "Copy as a command") + ".getBoundingClientRect().bottom <= innerHeight")
	p.seeNo("Attempts")
	p.inspect("narrow-crash")
}

func TestIntegrationPanicAtStart(t *testing.T) {
	shop := newProject(t)
	shop.run("toolgen", "init")
	shop.save("start.go", `package shop

func init() {
	for range 2000 {
		println("connecting")
	}
	panic("no database")
}
`)
	url, _ := shop.dev("toolgen")
	p := open(t, url)
	p.click("Problems")
	p.see("the tools' process ended", "panic: no database", "start.go:7")
	shop.edit("start.go", `panic("no database")`, "")
	p.see("No problems")
}
