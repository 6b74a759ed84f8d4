// Package testbrowser drives a real, headless Chromium or Firefox from a test.
package testbrowser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// patience bounds each action. It is for a busy machine.
const patience = 2 * time.Minute

// A Browser is one browser with one tab. Its methods end the test on failure.
type Browser struct {
	t testing.TB
	engine
	*heard
}

// An engine is what differs between the browsers.
type engine interface {
	open(ctx context.Context, url string) error
	// evaluate returns the value of an expression, or of its promise, as JSON.
	evaluate(ctx context.Context, expression string) ([]byte, error)
	click(ctx context.Context, selector string) error
	point(ctx context.Context, x, y float64) error
	press(ctx context.Context, keys string) error
	resize(ctx context.Context, width, height int64) error
	prefer(ctx context.Context, scheme string) error
	screenshot(ctx context.Context) ([]byte, error)
	// context lasts as long as the browser.
	context() context.Context
}

type heard struct {
	mu       sync.Mutex
	errors   []string
	requests []string
}

// Each runs a subtest in Chromium, and then one in Firefox. The test is a long one.
func Each(t *testing.T, test func(t *testing.T, b *Browser)) {
	t.Helper()
	testenv.Long(t)
	t.Run("Chromium", func(t *testing.T) { test(t, Start(t)) })
	t.Run("Firefox", func(t *testing.T) { test(t, StartFirefox(t)) })
}

func newBrowser(t testing.TB, e engine, h *heard) *Browser {
	t.Helper()
	b := &Browser{t, e, h}
	t.Cleanup(func() {
		for _, message := range b.TakeErrors() {
			t.Errorf("the browser's console has an error: %s", message)
		}
	})
	b.Resize(1280, 720)
	return b
}

// For returns the same browser for use in a subtest.
func (b *Browser) For(t testing.TB) *Browser { return &Browser{t, b.engine, b.heard} }

// TakeErrors returns and forgets the errors so far: exceptions, console.error,
// breaches of a content security policy, and answers with a status from 400.
// Firefox reports only the first two.
func (b *Browser) TakeErrors() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	taken := b.errors
	b.errors = nil
	return taken
}

// Requests returns the URL of every request so far, pages and files included.
// Only Chromium reports them.
func (b *Browser) Requests() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests)
}

func (b *Browser) must(what string, do func(context.Context) error) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.context(), patience)
	defer cancel()
	if err := do(ctx); err != nil {
		b.t.Fatalf("%.200s: %v", what, err)
	}
}

// Eval returns the value of a JavaScript expression, or of the promise it gives.
func Eval[T any](b *Browser, expression string) (value T) {
	b.t.Helper()
	b.must(expression, func(ctx context.Context) error {
		data, err := b.evaluate(ctx, expression)
		if err != nil {
			return err
		}
		return json.Unmarshal(data, &value)
	})
	return value
}

// Open loads a URL and waits for its load event.
func (b *Browser) Open(url string) {
	b.t.Helper()
	b.must("opening "+url, func(ctx context.Context) error { return b.open(ctx, url) })
}

// Wait waits until a JavaScript expression is truthy, across navigations.
func (b *Browser) Wait(expression string) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.context(), patience)
	defer cancel()
	testenv.Eventually(b.t, expression, func() bool {
		value, err := b.evaluate(ctx, "Boolean("+expression+")")
		return err == nil && string(value) == "true"
	})
}

// Click clicks, with the mouse, the first element that a CSS selector finds.
func (b *Browser) Click(selector string) {
	b.t.Helper()
	b.Wait(fmt.Sprintf("document.querySelector(%q)", selector))
	b.must("clicking "+selector, func(ctx context.Context) error { return b.click(ctx, selector) })
}

// Point moves the mouse to a point of the window.
func (b *Browser) Point(x, y float64) {
	b.t.Helper()
	b.must("pointing", func(ctx context.Context) error { return b.point(ctx, x, y) })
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
	// Between two pages, Firefox may show a blank one.
	b.Wait(`!window.leftBehind && location.href !== "about:blank" && document.readyState === "complete"`)
}

// Press types keys, which may be constants of chromedp's package kb.
func (b *Browser) Press(keys string) {
	b.t.Helper()
	b.must(fmt.Sprintf("pressing %q", keys), func(ctx context.Context) error { return b.press(ctx, keys) })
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
	b.must("resizing", func(ctx context.Context) error { return b.resize(ctx, width, height) })
}

// Prefer sets the colour scheme that pages are told of: "light" or "dark".
// In Firefox it sets the theme of the open page alone.
func (b *Browser) Prefer(scheme string) {
	b.t.Helper()
	b.must("preferring "+scheme, func(ctx context.Context) error { return b.prefer(ctx, scheme) })
}

// Screenshot writes the whole page to a PNG file.
func (b *Browser) Screenshot(path string) {
	b.t.Helper()
	b.must("taking a screenshot", func(ctx context.Context) error {
		png, err := b.screenshot(ctx)
		if err != nil {
			return err
		}
		return os.WriteFile(path, png, 0o644)
	})
}
