package testbrowser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// firefoxSettings keep Firefox off the network, and let Tab reach links on macOS too.
const firefoxSettings = `user_pref("network.dns.disabled", true);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
user_pref("accessibility.tabfocus", 7);
`

// StartFirefox is Start for Firefox, which is driven through WebDriver BiDi.
// It takes any TLS certificate. It is slow to start, so the test is a long one.
func StartFirefox(t testing.TB) *Browser {
	t.Helper()
	testenv.Long(t)
	program, profile := testenv.Program(t, "firefox-esr", "firefox"), t.TempDir()
	if err := os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxSettings), 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0", "about:blank")
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "HOME="+profile), testenv.OwnGroup()
	if err := cmd.Start(); err != nil {
		t.Fatalf("Firefox did not start: %v", err)
	}
	t.Cleanup(func() { _, _ = testenv.KillGroup(cmd.Process.Pid), cmd.Wait() })
	var server struct {
		Port int `json:"ws_port"`
	}
	testenv.Eventually(t, "Firefox to listen", func() bool {
		data, _ := os.ReadFile(filepath.Join(profile, "WebDriverBiDiServer.json"))
		return json.Unmarshal(data, &server) == nil
	})
	ctx, stop := context.WithCancel(context.Background())
	t.Cleanup(stop)
	conn, _, err := websocket.Dial(ctx, fmt.Sprintf("ws://127.0.0.1:%d/session", server.Port), nil) //nolint:bodyclose // The library closes it.
	if err != nil {
		t.Fatalf("Firefox did not answer: %v", err)
	}
	conn.SetReadLimit(-1)
	f := &firefox{ctx: ctx, conn: conn, heard: &heard{}, replies: make(chan bidiMessage)}
	var listening sync.WaitGroup
	listening.Go(f.listen)
	t.Cleanup(func() {
		stop()
		listening.Wait()
	})
	(&Browser{t: t, engine: f}).must("starting a session", f.begin)
	return newBrowser(t, f, f.heard)
}

type firefox struct {
	ctx     context.Context
	conn    *websocket.Conn
	heard   *heard
	replies chan bidiMessage
	calls   int
	tab     string
}

type object = map[string]any

type bidiMessage struct {
	ID                   int
	Type, Error, Message string
	Result               json.RawMessage
	Params               struct{ Level, Text string }
}

func (f *firefox) listen() {
	defer close(f.replies)
	for {
		var m bidiMessage
		if wsjson.Read(f.ctx, f.conn, &m) != nil {
			return
		}
		if m.Params.Level == "error" {
			f.heard.mu.Lock()
			f.heard.errors = append(f.heard.errors, m.Params.Text)
			f.heard.mu.Unlock()
		}
		if m.Type != "event" {
			select {
			case f.replies <- m:
			case <-f.ctx.Done():
			}
		}
	}
}

// call sends a command, and decodes its result unless result is nil.
func (f *firefox) call(ctx context.Context, method string, params object, result any) error {
	f.calls++
	if err := wsjson.Write(ctx, f.conn, object{"id": f.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case m, ok := <-f.replies:
			switch {
			case !ok:
				return errors.New("the connection to Firefox is lost")
			case m.ID != f.calls:
				continue // Its caller gave up.
			case m.Error != "":
				return fmt.Errorf("%s: %s", m.Error, m.Message)
			case result == nil:
				return nil
			}
			return json.Unmarshal(m.Result, result)
		}
	}
}

func (f *firefox) begin(ctx context.Context) error {
	if err := f.call(ctx, "session.new", object{"capabilities": object{"alwaysMatch": object{"acceptInsecureCerts": true}}}, nil); err != nil {
		return err
	}
	var tab struct{ Context string }
	err := f.call(ctx, "browsingContext.create", object{"type": "tab"}, &tab)
	f.tab = tab.Context
	return errors.Join(err, f.call(ctx, "session.subscribe", object{"events": []string{"log.entryAdded"}, "contexts": []string{f.tab}}, nil))
}

func (f *firefox) context() context.Context { return f.ctx }

func (f *firefox) open(ctx context.Context, url string) error {
	return f.call(ctx, "browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

// script returns the value of an expression that gives a string.
func (f *firefox) script(ctx context.Context, expression string) (string, error) {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	err := f.call(ctx, "script.evaluate", object{"expression": expression, "target": object{"context": f.tab}, "awaitPromise": true}, &outcome)
	if outcome.ExceptionDetails != nil {
		err = errors.New(outcome.ExceptionDetails.Text)
	}
	return outcome.Result.Value, err
}

func (f *firefox) evaluate(ctx context.Context, expression string) ([]byte, error) {
	value, err := f.script(ctx, "(async () => JSON.stringify(await ("+expression+"\n)))()")
	return []byte(value), err
}

func (f *firefox) act(ctx context.Context, device string, actions ...object) error {
	return f.call(ctx, "input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefox) click(ctx context.Context, selector string) error {
	var centre [2]int
	data, err := f.evaluate(ctx, fmt.Sprintf(`(element => {
		element.scrollIntoView({block: "nearest", inline: "nearest"});
		const box = element.getClientRects()[0];
		return [box.x + box.width / 2, box.y + box.height / 2].map(Math.floor);
	})(document.querySelector(%q))`, selector))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, &centre); err != nil {
		return err
	}
	return f.act(ctx, "pointer", object{"type": "pointerMove", "x": centre[0], "y": centre[1]},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

func (f *firefox) point(ctx context.Context, x, y float64) error {
	return f.act(ctx, "pointer", object{"type": "pointerMove", "x": int(x), "y": int(y)})
}

// webDriverKeys are WebDriver's codes for the keys that type nothing.
var webDriverKeys = map[string]string{
	kb.Backspace: "\uE003", kb.Tab: "\uE004", kb.Enter: "\uE006", "\n": "\uE006", kb.Escape: "\uE00C", kb.End: "\uE010", kb.Home: "\uE011",
	kb.ArrowLeft: "\uE012", kb.ArrowUp: "\uE013", kb.ArrowRight: "\uE014", kb.ArrowDown: "\uE015",
}

func (f *firefox) press(ctx context.Context, keys string) error {
	var actions []object
	for _, r := range keys {
		key := string(r)
		if code, ok := webDriverKeys[key]; ok {
			key = code
		}
		actions = append(actions, object{"type": "keyDown", "value": key}, object{"type": "keyUp", "value": key})
	}
	return f.act(ctx, "key", actions...)
}

func (f *firefox) resize(ctx context.Context, width, height int64) error {
	return f.call(ctx, "browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}, nil)
}

// prefer sets the open page's theme as its own button would, through the shared stylesheet.
func (f *firefox) prefer(ctx context.Context, scheme string) error {
	_, err := f.script(ctx, fmt.Sprintf("document.documentElement.dataset.theme = %q", scheme))
	return err
}

func (f *firefox) screenshot(ctx context.Context) ([]byte, error) {
	var shot struct{ Data []byte }
	err := f.call(ctx, "browsingContext.captureScreenshot", object{"context": f.tab, "origin": "document"}, &shot)
	return shot.Data, err
}
