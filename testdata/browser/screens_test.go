//go:build integration

package browser

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestIntegrationForm(t *testing.T) {
	_, p := openShop(t)
	p.see("place_order orders goods", `"inputSchema"`, "tokens")
	p.inspect("tools")
	p.click("openai-strict")
	p.see("place_order is not strict")
	p.press(kb.ArrowRight + kb.ArrowRight)
	p.see(`"input_schema"`)

	p.try("place_order")
	p.see("No call yet")
	p.inspect("try-empty")
	p.write("customer", "9223372036854775807")
	p.click("Add item")
	p.press("TEA-1")
	p.write("quantity", "0")
	p.choose("payment", "invoice")
	p.click("Run")
	p.see("Bad arguments", "items[0].quantity: want at least 1")
	for _, label := range []string{"quantity", "days"} {
		p.until(control(label) + `.ariaInvalid === "true"`)
	}
	p.until(control("days") + `.closest(".field").innerText.includes("required but missing")`)
	p.inspect("try-mistakes")

	p.write("quantity", "2")
	p.write("days", "30")
	p.press(kb.Enter, chromedp.KeyModifiers(kb.ModifierCtrl))
	p.see("Succeeded", `"customer": 9223372036854775807`, `"speed": "standard"`)
	p.seeNo(`"note"`)
	p.seeNo("required but missing")

	p.click("Send note")
	p.click("Send labels")
	p.click("Add entry")
	p.press("gift" + kb.Tab + "yes")
	p.choose("speed", "express")
	p.click("Run")
	p.see(`"note": ""`, `"gift": "yes"`, `"speed": "express"`)
	p.inspect("try-result")

	eval[bool](p, `document.querySelector(".segments button:last-child").click(), true`)
	p.until(control("Arguments as JSON") + `.value.includes('"customer": 9223372036854775807')`)
	p.write("Arguments as JSON", `{"customer": `)
	p.click("Form")
	p.see("The form needs valid JSON")
	p.write("Arguments as JSON", `{"customer": -9007199254740993, "payment": {"kind": "card", "last4": "0042"}, "__proto__": 1}`)
	p.click("Form")
	p.holds("customer", "-9007199254740993")
	p.holds("last4", "0042")
	p.holds("Key", "__proto__")
	p.click("Example 1")
	p.holds("customer", "9007199254740993")
	p.holds("days", "30")

	p.do(chromedp.EmulateViewport(390, 800))
	p.inspect("narrow")
}

func TestIntegrationPauses(t *testing.T) {
	shop, p := openShop(t)
	p.click("Pauses")
	p.see("Nothing is waiting")

	p.try("refund")
	p.write("order", "1042")
	p.write("euros", "80")
	p.write("key", "sk-hunter2")
	p.click("Run")
	p.see("Needs approval", `"key": "***"`)
	p.inspect("try-pause")
	p.try("sign_in")
	p.click("Run")
	p.try("count_stock")
	p.click("Run")
	p.see("Needs a result")

	// A paused call outlives its build.
	shop.edit("shop.go", "asks the user for a code", "wants a code")
	p.see("wants a code")
	p.click("Pauses")
	p.see("Needs approval", "Needs your input", "Needs a result")
	p.inspect("pauses")

	p.write("Result", "9007199254740993")
	p.click("Send")
	p.seeNo("Needs a result")
	p.write("code", "12")
	p.click("Send")
	p.see("That answer could not be used")
	p.holds("code", "12")
	p.until(control("code") + `.ariaInvalid === "true"`)
	p.write("code", "1234")
	p.click("Send")
	p.seeNo("Needs your input")
	p.click("Edit")
	p.write("euros", "40")
	p.click("Approve")
	p.see("Nothing is waiting")

	tests := "package shop\n\nimport (\n\"encoding/json\"\n\"testing\"\n\"github.com/toolgen-dev/toolgen/runtime\"\n\"github.com/toolgen-dev/toolgen/runtime/tooltest\"\n)\n"
	for tool, result := range map[string]string{"count_stock": "9007199254740993", "sign_in": "signed in with 1234"} {
		p.try(tool)
		p.see("Succeeded", result)
		tests += p.copied("Copy as a Go test")
	}
	p.try("refund")
	p.see(`"euros": 40`, `"key": "10 characters"`, "refunding with the key ***")
	if copied := p.copied("Copy as a command") + p.copied("Copy as a Go test"); strings.Contains(p.text()+copied, "hunter2") {
		t.Errorf("the secret shows in:\n%s\n%s", copied, p.text())
	}
	p.click("Run")
	p.write("Reason for the model", "too much")
	p.click("Deny")
	p.see("refund: the user denied the call: too much")
	p.seeNo("Copied")
	shop.save("shop_test.go", tests+p.copied("Copy as a Go test"))
	if out := shop.run("go", "test", "-vet=off", "-v"); strings.Count(out, "--- PASS") != 3 {
		t.Errorf("the copied tests printed:\n%s", out)
	}
}

func TestIntegrationCalls(t *testing.T) {
	shop, p := openShop(t)
	p.click("Calls")
	p.see("No calls yet")
	p.inspect("calls-empty")

	p.try("reindex")
	p.click("Run")
	p.see("3 of 10 · reading products")
	p.inspect("try-progress")
	p.click("Cancel")
	p.see("Cancelled")

	p.try("sales_chart")
	p.click("Run")
	p.until(`document.querySelector("img.picture")?.naturalWidth === 280`)
	p.inspect("try-picture")

	p.try("get_weather")
	p.write("city", "'s-Hertogenbosch $HOME")
	p.click("Run")
	const forecast = "Sunny in 's-Hertogenbosch $HOME for 3 days."
	p.see(forecast)
	p.seeNo("Cache hit")
	if out := shop.run("sh", "-c", p.copied("Copy as a command")); out != forecast+"\n" {
		t.Errorf("the copied command printed %q", out)
	}
	p.write("city", "Berlin")
	p.write("days", "5")
	p.click("Run")
	p.see("Sunny in Berlin")
	p.inspect("try")
	p.click("Calls")
	p.click("Run again")
	p.see("Cache hit", "Sunny in Berlin")

	p.try("sync_prices")
	p.click("Run")
	p.see("up to date", "attempt 1\nattempt 2\nattempt 3")
	p.try("audit")
	p.click("Run")
	p.see("Panicked")
	p.click("Calls")
	p.see("3 attempts", "panic: the books do not balance\n\nexample.com/shop.Audit", "shop.go:")
	p.inspect("calls")
	p.click("sync_prices")
	p.see("up to date")
	p.press(kb.ArrowDown)
	p.see("Cache hit")
	p.click("Edit in Try")
	p.holds("city", "Berlin")
}

func TestIntegrationMarkupStaysText(t *testing.T) {
	const markup = `<img src=x onerror=window.ran=1><script>window.ran=1</script><a href=javascript:1 id=planted>x</a>`
	shop := newProject(t)
	shop.save("tools.go", strings.ReplaceAll(`package shop

import (
	"fmt"

	"github.com/toolgen-dev/toolgen/runtime"
)

// Echo is MARKUP.
//
// Args:
//   - text: Takes MARKUP.
//
//toolgen:tool approval title="MARKUP"
func Echo(text string) runtime.Result {
	fmt.Println("printed", text)
	return runtime.TextResult("got "+text,
		runtime.Media{MIMEType: "text/html", Data: []byte("page "+text), Name: text},
		runtime.Media{MIMEType: "image/svg+xml", Data: []byte("<svg xmlns='http://www.w3.org/2000/svg' onload='top.ran=1'/>")},
		runtime.Media{URI: "javascript:window.ran=1"})
}
`, "MARKUP", markup))
	url, _ := shop.dev("toolgen")
	p := open(t, url)
	p.see("echo is "+markup, "Takes "+markup)
	p.click("Try it")
	p.write("text", markup)
	eval[bool](p, `document.execCommand("insertText", false, "\u202e")`) // no key types it
	p.click("Run")
	p.see(`"text": "` + markup + `\u202e"`)
	p.click("Approve")
	p.see("printed "+markup, "page "+markup, "javascript:window.ran=1")
	p.click("What the model reads")
	p.see("got " + markup)
	p.click("Calls")
	p.see("Run again")
	p.inspect("markup")
	shop.edit("tools.go", `fmt.Println("printed", text)`, `fmt.Println(1 + "`+markup+`")`)
	p.click("Problems")
	p.see(`fmt.Println(1 + "` + markup)
	if eval[bool](p, `Boolean(window.ran || document.querySelector("#planted, body script, [onerror], a[href^=javascript]"))`) {
		t.Error("a tool's text became markup")
	}

	p.do(chromedp.Navigate(strings.Split(url, "#")[0] + "?#token=wrong"))
	p.see("This page needs its token")
	p.seeNo("echo")
	p.inspect("no-token")
}
