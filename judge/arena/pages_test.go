package arena

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testbrowser"
)

// A visitor drives a browser over a site, by the keyboard.
type visitor struct {
	*testbrowser.Browser
	site *site
}

// enter puts the focus on a control, types, and presses Enter. It waits for the page that follows.
func (v visitor) enter(selector, keys string) {
	v.site.t.Helper()
	v.focus(selector)
	testbrowser.Eval[bool](v.Browser, "window.leftBehind = true")
	v.Press(keys + kb.Enter)
	v.Wait(`!window.leftBehind && document.readyState === "complete"`)
}

func (v visitor) focus(selector string) {
	v.site.t.Helper()
	v.Wait(fmt.Sprintf("(e => (e.focus(), e.select?.(), e === document.activeElement))(document.querySelector(%q))", selector))
}

func (v visitor) sees(selector, part string) {
	v.site.t.Helper()
	v.Wait(fmt.Sprintf("document.querySelector(%q).innerText.includes(%q)", selector, part))
}

func (v visitor) choose(script string) {
	testbrowser.Eval[bool](v.Browser, fmt.Sprintf(`(chosen => {
		chosen.items.add(new File([%q], "bot.sh"));
		return Boolean(document.querySelector("#file").files = chosen.files);
	})(new DataTransfer())`, script))
}

// look surveys the open page, and keeps its pictures if GAVEL_TEST_SHOTS names a folder.
func (v visitor) look(name string) {
	v.site.t.Helper()
	v.Survey()
	if dir := os.Getenv("GAVEL_TEST_SHOTS"); dir != "" {
		for _, width := range []int64{390, 1280} {
			v.Resize(width, 720)
			v.Screenshot(filepath.Join(dir, fmt.Sprintf("%s-%s-%d.png", filepath.Base(v.site.t.Name()), name, width)))
		}
	}
}

// forgive drops the browser's note of an answer that was meant to be a refusal.
func (v visitor) forgive(status string) {
	for _, message := range v.TakeErrors() {
		if !strings.Contains(message, status) {
			v.site.t.Errorf("the console holds %s", message)
		}
	}
}

func TestEveryPageWorksForEveryone(t *testing.T) {
	t.Parallel()
	testbrowser.Each(t, func(t *testing.T, b *testbrowser.Browser) {
		const name = `<img src=x onerror=alert(1)> & co`
		s := newSite(t)
		s.config.Deadlines, s.config.Executable = []string{"2099-01-15 17:00 America/New_York"}, os.Args[0]
		red := s.start().add(name, "Monday")
		s.submit(s.add("blue", "Monday"), "bot", passer)
		s.add("absent", "Tuesday afternoon")
		v := visitor{b, s}

		v.Open(s.url + "/rules")
		v.sees("#languages", "This arena runs")
		v.look("rules")
		v.enter(`nav [href="/protocol"]`, "")
		v.sees("#exchange", `"type":"end"`)
		v.look("protocol")
		v.Open(s.url + "/submissions")
		v.look("signin")
		v.enter("#token", red)
		v.forgive("401")
		v.choose(crasher)
		v.enter("#upload", "")
		v.sees("#status", "no other submission does")
		v.look("refused")
		s.enter(red, "x")
		s.ladderGame(name)
		v.Open(s.url + "/submissions")
		v.look("submissions")
		v.enter("#signout", "")

		v.Open(s.url + "/organiser")
		v.enter("#token", s.organiser)
		v.enter("[name=deadline]", "soon")
		v.sees("#error", "24-hour time")
		v.look("organiser")
		v.enter("[name=deadline]", "+48h")
		v.sees("#move", "America/New_York")
		v.look("earlier")
		v.enter("#earlier", "")
		v.sees("#moved", "15 Jan 2099")
		v.forgive("status of 40")
		v.Open(s.url + "/submissions/1")
		v.look("submission")
		v.focus("[name=reason]")
		v.Press("copied" + kb.Tab + " ")
		v.enter("#refuse", "")
		v.enter("#restore", "")
		v.sees("#status", "Passed")

		s.finish("Monday")
		v.Open(s.url + "/submissions?entrant=blue")
		v.look("entrant")
		v.Open(s.url + "/games")
		v.look("games")
		v.enter(`nav [href="/"]`, "")
		v.sees("#winner", name)
		v.look("finale")
		v.Open(s.url + "/organiser")
		v.focus("[name=reopen]")
		v.Press(" ")
		v.enter("[name=deadline]", "+72h")
		v.sees("#deadline", "Open")
		v.enter("#signout", "")
		v.Open(s.url + "/finales/1/")
		v.forgive("410")
		v.look("void")
	})
}

func TestPagesUpdateInPlace(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	pagesUpdateInPlace(visitor{testbrowser.Start(t), s})
}

// Firefox is the browser that takes the test's certificate.
func TestPagesUpdateInPlaceThroughTLS(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.behindNginx(true)
	if a := s.post(session{}, "/signin", "token", s.organiser); !strings.Contains(a.header.Get("Set-Cookie"), "; Secure") {
		t.Errorf("the cookie is %q", a.header.Get("Set-Cookie"))
	}
	pagesUpdateInPlace(visitor{testbrowser.StartFirefox(t), s})
}

func pagesUpdateInPlace(v visitor) {
	s := v.site
	red := s.add("red", "")
	v.Open(s.url + "/signin")
	v.enter("#token", red)
	v.choose(player(s.t, "x"))
	v.enter("#upload", "")
	v.sees("#status", "This is the entry that plays")

	// A chosen file outlives an update, and the form goes when entries close.
	check(s.t, s.roster.SetDeadline("", "+1h", false))
	v.Open(s.url + "/submissions")
	v.choose(crasher)
	s.enter(red, "y")
	v.Wait(`document.querySelectorAll("#submissions tbody tr").length === 2 && document.querySelector("#file").files.length === 1`)

	s.ladderGame("red")
	check(s.t, s.roster.SetDeadline("", "+8s", false))
	v.Open(s.url + "/")
	v.focus("#standings .own a")
	testbrowser.Eval[bool](v.Browser, "Boolean(window.held = document.activeElement)")
	v.sees("#deadline", "Finished")
	v.sees("h1", "Finale")
	if !testbrowser.Eval[bool](v.Browser, `window.held === document.activeElement && held.innerText === "red"`) {
		s.t.Error("the focus has been lost")
	}
}
