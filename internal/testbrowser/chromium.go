package testbrowser

import (
	"context"
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// Start starts Chromium with a window of 1280 by 720, and stops it when the
// test ends. The test then fails if a page logged an error that TakeErrors
// did not take.
func Start(t testing.TB) *Browser {
	t.Helper()
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		// The shell draws pages as the whole browser does, and starts much sooner.
		chromedp.ExecPath(testenv.Program(t, "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		// Chromium refuses to start as root with its sandbox on.
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.WSURLReadTimeout(patience),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	h := &heard{}
	ctx, stop := chromedp.NewContext(allocator, chromedp.WithListener(h.hear))
	t.Cleanup(func() {
		stop()
		stopAllocator()
	})
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("Chromium did not start: %v", err)
	}
	return newBrowser(t, chromium{ctx}, h)
}

func (h *heard) hear(event any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			h.requests = append(h.requests, e.Request.URL)
		}
	case *runtime.EventExceptionThrown:
		message := e.ExceptionDetails.Text
		if thrown := e.ExceptionDetails.Exception; thrown != nil {
			message += " " + thrown.Description
		}
		h.errors = append(h.errors, message)
	case *runtime.EventConsoleAPICalled:
		if e.Type == "error" || e.Type == "assert" {
			message := "console." + string(e.Type)
			for _, arg := range e.Args {
				message += " " + string(arg.Value) + arg.Description
			}
			h.errors = append(h.errors, message)
		}
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" {
			h.errors = append(h.errors, e.Entry.Text+" "+e.Entry.URL)
		}
	}
}

// Run runs an action in Chromium, and returns its result.
func Run[T any](b *Browser, what string, action chromedp.Action[T]) (result T) {
	b.t.Helper()
	b.must(what, func(ctx context.Context) (err error) {
		result, err = chromedp.Run(ctx, action)
		return err
	})
	return result
}

// Do runs actions in Chromium, in order.
func (b *Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	Run(b, "an action in the browser", chromedp.Steps(actions...))
}

type chromium struct{ ctx context.Context }

func (c chromium) context() context.Context { return c.ctx }

func perform[T any](ctx context.Context, action chromedp.Action[T]) error {
	_, err := chromedp.Run(ctx, action)
	return err
}

func (chromium) open(ctx context.Context, url string) error {
	return perform(ctx, chromedp.Navigate(url))
}

func (chromium) evaluate(ctx context.Context, expression string) ([]byte, error) {
	return chromedp.Run(ctx, chromedp.Evaluate[json.RawMessage](expression, chromedp.EvalAwaitPromise))
}

func (chromium) click(ctx context.Context, selector string) error {
	return perform(ctx, chromedp.Click(chromedp.CSS(selector)))
}

func (chromium) point(ctx context.Context, x, y float64) error {
	return perform(ctx, chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, x, y))
}

func (chromium) press(ctx context.Context, keys string) error {
	return perform(ctx, chromedp.KeyEvent(keys))
}

func (chromium) resize(ctx context.Context, width, height int64) error {
	return perform(ctx, chromedp.EmulateViewport(width, height))
}

func (chromium) prefer(ctx context.Context, scheme string) error {
	features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}
	_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
	return err
}

func (chromium) screenshot(ctx context.Context) ([]byte, error) {
	return chromedp.Run(ctx, chromedp.FullScreenshot(100))
}
