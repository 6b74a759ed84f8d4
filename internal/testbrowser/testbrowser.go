// Package testbrowser drives a real, headless Chromium from a test.
package testbrowser

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// patience bounds each action. It is for a busy machine.
const patience = 2 * time.Minute

// A Browser is one Chromium with one tab. Its methods end the test on failure.
type Browser struct {
	t   testing.TB
	ctx context.Context
	*heard
}

type heard struct {
	mu       sync.Mutex
	errors   []string
	requests []string
}

// Start starts Chromium with a window of 1280 by 720, and stops it when the
// test ends. The test then fails if a page logged an error that TakeErrors
// did not take.
func Start(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testenv.Program(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// Chromium refuses to start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WSURLReadTimeout(patience),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	b := &Browser{t: t, heard: &heard{}}
	ctx, stop := chromedp.NewContext(allocator, chromedp.WithListener(b.hear))
	b.ctx = ctx
	t.Cleanup(func() {
		for _, message := range b.TakeErrors() {
			t.Errorf("the browser's console has an error: %s", message)
		}
		stop()
		stopAllocator()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("Chromium did not start: %v", err)
	}
	b.Resize(1280, 720)
	return b
}

// For returns the same browser for use in a subtest.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t, b.ctx, b.heard} }

func (b *Browser) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			b.requests = append(b.requests, e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		message := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			message += " " + thrown.Description
		}
		b.errors = append(b.errors, message)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			message := "console." + string(e.Type)
			for _, arg := range e.Args {
				message += " " + string(arg.Value) + arg.Description
			}
			b.errors = append(b.errors, message)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			b.errors = append(b.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// TakeErrors returns and forgets the errors so far: exceptions, console.error,
// breaches of a content security policy, and answers with a status from 400.
func (b *Browser) TakeErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.errors
	b.errors = nil
	return taken
}

// Requests returns the URL of every request so far, pages and files included.
func (b *Browser) Requests() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

// Run runs an action and returns its result.
func Run[T any](b *Browser, what string, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		b.t.Fatalf("%s: %v", what, err)
	}
	return result
}

// Eval returns the value of a JavaScript expression, or of the promise it gives.
func Eval[T any](b *Browser, expression string) T {
	b.t.Helper()
	return Run(b, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Do runs actions in order.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Run(b, "an action in the browser", chromedp.Steps(actions...))
}

// Open loads a URL and waits for its load event.
func (b *Browser) Open(url string) {
	b.t.Helper()
	Run(b, "opening "+url, chromedp.Navigate(url))
}

// Wait waits until a JavaScript expression is truthy, across navigations.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	testenv.Eventually(b.t, expression, func() bool {
		ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("Boolean("+expression+")"))
		return ok && err == nil
	})
}

// Click clicks, with the mouse, the first element that a CSS selector finds.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	Run(b, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// Follow clicks a link or a form's button, and waits for the page it leads to.
func (b *Browser) Follow(selector string) {
	b.t.Helper()
	b.leave(func() { b.Click(selector) })
}

// Reload has the page load itself again. A reload from outside the page can
// overtake a change of its address.
func (b *Browser) Reload() {
	b.t.Helper()
	b.leave(func() { Eval[bool](b, "(setTimeout(() => location.reload()), true)") })
}

// leave does something that replaces the page, and waits for the next one.
func (b *Browser) leave(act func()) {
	b.t.Helper()
	Eval[bool](b, "window.leftBehind = true")
	act()
	b.Wait(`!window.leftBehind && document.readyState === "complete"`)
}

// Press types keys, which may be constants of chromedp's package kb.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	Run(b, fmt.Sprintf("pressing %q", keys), chromedp.KeyEvent(keys))
}

// Text waits for the first element that a CSS selector finds, and returns the
// text that it shows.
func (b *Browser) Text(selector string) string {
	b.t.Helper()
	find := fmt.Sprintf("document.querySelector(%q)", selector)
	b.Wait(find)
	return Eval[string](b, find+".innerText")
}

// Resize sets the size of the window, in CSS pixels.
func (b *Browser) Resize(width, height int64) {
	b.t.Helper()
	Run(b, "resizing", chromedp.EmulateViewport(width, height))
}

// Prefer sets the colour scheme that pages are told of: "light" or "dark".
func (b *Browser) Prefer(scheme string) {
	b.t.Helper()
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features}); err != nil {
		b.t.Fatalf("preferring %s: %v", scheme, err)
	}
}

// Screenshot writes the whole page to a PNG file.
func (b *Browser) Screenshot(path string) {
	b.t.Helper()
	if err := os.WriteFile(path, Run(b, "taking a screenshot", chromedp.FullScreenshot(100)), 0o644); err != nil {
		b.t.Fatal(err)
	}
}
