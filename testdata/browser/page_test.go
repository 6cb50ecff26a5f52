//go:build integration

package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// patience covers a cold build on a busy machine.
const patience = 5 * time.Minute

// A page is a tab of Chromium. Its methods find what a person would see, by its label or text, and wait until it is there.
// The test fails if a script throws or the content security policy is broken.
type page struct {
	t   testing.TB
	ctx context.Context
}

func open(t testing.TB, url string) *page {
	t.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(program), chromedp.DisableGPU, chromedp.StartTimeout(time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, closeBrowser := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	p := &page{t, ctx}
	listened := make(chan struct{})
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		<-listened
	})
	console := chromedp.Console(ctx)
	go func() {
		defer close(listened)
		for message, err := range console {
			if err == nil && (message.IsException() || message.Source == "security") {
				t.Errorf("in the browser, at %s:%d: %s", message.URL, message.Line+1, message)
			}
		}
	}()
	p.do(chromedp.EmulateViewport(1280, 800), chromedp.Navigate(url))
	return p
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func eval[T any](p *page, script string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
		p.t.Fatalf("%s: %v", script, err)
	}
	return value
}

func quote(text string) string {
	quoted, _ := json.Marshal(text)
	return string(quoted)
}

// until waits for a JavaScript expression to be true. It waits longer while a build is under way.
func (p *page) until(condition string) {
	p.t.Helper()
	start := time.Now()
	for idle := start; !eval[bool](p, "Boolean("+condition+")"); time.Sleep(10 * time.Millisecond) {
		if eval[bool](p, `document.querySelector(".status")?.textContent === "Building…"`) {
			idle = time.Now()
		}
		if time.Since(idle) > 15*time.Second || time.Since(start) > patience {
			p.t.Fatalf("never true: %s\nThe page says: %.2000q", condition, p.text())
		}
	}
}

func (p *page) text() string { return eval[string](p, "document.body.innerText") }

func (p *page) see(texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.until("document.body.innerText.includes(" + quote(text) + ")")
	}
}

func (p *page) seeNo(text string) {
	p.t.Helper()
	p.until("!document.body.innerText.includes(" + quote(text) + ")")
}

// named returns the expression for the last visible element that matches selector and has that label or text.
func named(selector, name string) string {
	return fmt.Sprintf(`[...document.querySelectorAll(%s)].findLast(e => e.checkVisibility() &&
		(e.ariaLabel ?? (e.labels?.[0] ?? e.querySelector("code") ?? e.firstChild)?.textContent) === %s)`, quote(selector), quote(name))
}

func control(label string) string { return named("input, textarea, select", label) }

// click uses the mouse, so that it fails on what is covered. If the element has moved meanwhile, the click is dropped and made again.
func (p *page) click(name string) {
	p.t.Helper()
	element := named("a, button, input[type=checkbox]", name)
	for range 5 {
		p.until(element)
		at := eval[[]float64](p, `(e => {
			window.hit = false;
			window.onTarget ??= event => {
				if (!window.target || !event.isTrusted) return;
				if (!(window.hit = window.target.contains(event.target))) event.preventDefault(), event.stopPropagation();
				window.target = null;
			};
			addEventListener("click", window.onTarget, true);
			(window.target = e)?.scrollIntoView({block: "center"});
			const box = e?.getBoundingClientRect();
			return e ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
		})(`+element+`)`)
		if p.do(chromedp.MouseClickXY(at[0], at[1])); eval[bool](p, "window.hit") {
			return
		}
	}
	p.t.Fatalf("%q cannot be clicked", name)
}

// write types text in place of what a control holds.
func (p *page) write(label, text string) {
	p.t.Helper()
	p.until(control(label))
	eval[bool](p, "(e => (e.focus(), e.select(), true))("+control(label)+")")
	p.press(kb.Backspace + text)
}

// choose picks from a menu with the keyboard.
func (p *page) choose(label, option string) {
	p.t.Helper()
	p.until(control(label))
	eval[bool](p, "("+control(label)+".focus(), true)")
	p.press(option)
}

func (p *page) press(keys string, options ...chromedp.KeyOption) {
	p.t.Helper()
	p.do(chromedp.KeyEvent(keys, options...))
}

func (p *page) holds(label, value string) {
	p.t.Helper()
	p.until(control(label) + "?.value === " + quote(value))
}

// copied clicks a button, and returns what that gives the clipboard.
func (p *page) copied(button string) string {
	p.t.Helper()
	eval[bool](p, `window.copied = ""; navigator.clipboard.writeText = async text => { window.copied = text }; true`)
	p.click(button)
	p.until("window.copied")
	return eval[string](p, "window.copied")
}

// inspect fails if a visible control has no name for a screen reader or the page scrolls sideways, and takes the screenshots.
func (p *page) inspect(name string) {
	p.t.Helper()
	if unnamed := eval[[]string](p, `[...document.querySelectorAll("a, button, input, textarea, select, progress")]
		.filter(e => e.checkVisibility() && !e.ariaLabel && !e.labels?.length && !(e.matches("a, button") && e.textContent))
		.map(e => e.outerHTML)`); len(unnamed) > 0 {
		p.t.Errorf("%s: controls with no name:\n%s", name, strings.Join(unnamed, "\n"))
	}
	if eval[bool](p, `[document.documentElement, ...document.querySelectorAll(".pane")].some(e => e.scrollWidth > e.clientWidth)`) {
		p.t.Errorf("%s scrolls sideways", name)
	}
	folder := os.Getenv("SCREENSHOTS")
	if folder == "" {
		return
	}
	for _, theme := range []string{"dark", "light"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}}}
		_, err := chromedp.Call(p.ctx, emulation.SetEmulatedMedia, media)
		check(p.t, err)
		picture, err := chromedp.Run(p.ctx, chromedp.CaptureScreenshot())
		check(p.t, err)
		check(p.t, os.WriteFile(filepath.Join(folder, name+"-"+theme+".png"), picture, 0o666))
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
