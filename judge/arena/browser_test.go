package arena

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gavel-judge/gavel/internal/testbrowser"
)

const passer = `#!/bin/sh
while read -r line; do
	case $line in
	*'"type":"setup"'*) echo '{"ready":true}' ;;
	*'"type":"turn"'*) echo '{"pass":true}' ;;
	esac
done
`

func TestAContestInTheBrowser(t *testing.T) {
	t.Parallel()
	const name = `<i>red</i> & "co"`
	s := newSite(t)
	s.config.Deadlines = []string{"2099-03-01 17:00 +01:00"}
	red := s.start().add(name, "")
	b := testbrowser.Start(t)
	want := func(selector, part string) {
		t.Helper()
		if got := b.Text(selector); !strings.Contains(got, part) {
			t.Fatalf("%s says %q, without %q", selector, got, part)
		}
	}
	refused := func(status, part string) {
		t.Helper()
		want("#error", part)
		if errors := b.TakeErrors(); len(errors) != 1 || !strings.Contains(errors[0], status) {
			t.Fatalf("the console holds %q", errors)
		}
	}
	signIn := func(token string) {
		b.Do(chromedp.SendKeys(chromedp.CSS("#token"), token))
		b.Follow("#signin")
	}
	choose := func(script string) {
		path := filepath.Join(t.TempDir(), "my bot.sh")
		check(t, os.WriteFile(path, []byte(script), 0o644))
		b.Open(s.url + "/submissions")
		b.Do(chromedp.SetUploadFiles(chromedp.CSS("#file"), []string{path}))
	}

	b.Open(s.url + "/")
	b.Follow(".end a")
	signIn("gavel_mistyped")
	refused("401", "That token is wrong")
	signIn(red)
	want("#who", name)
	want("#deadline", "Sun 1 Mar 2099, 17:00 UTC+01:00")

	choose(crasher)
	b.Follow("#upload")
	b.Wait(`document.querySelector("[data-status=refused]")`)
	want("#reason", "crash at setup")
	want("#log", "no such module: <b>numpy</b>")

	choose(player(t, "of-red"))
	b.Follow("#upload")
	b.Wait(`document.querySelector("[data-status=passed]")`)
	s.ladderGame(name)
	b.Follow("#status a")
	want("#standings .own", name)
	b.Follow("#standings .own a")
	b.Follow(".games a")
	b.Wait("document.body.dataset.ready")
	want("#seats", name)
	b.Press(kb.End)
	b.Wait(`[...document.querySelectorAll("#seats .score")].some(score => parseInt(score.textContent) > 0)`)
	b.Wait(`document.querySelector("#steps").textContent.includes("note-of-red")`)

	s.submit(s.add("blue", ""), "bot", passer)
	choose(player(t, "late"))
	check(t, s.roster.SetDeadline("", "+1s", false))
	s.finished("main")
	b.Follow("#upload")
	refused("409", "Entries are closed: the deadline was")

	b.Resize(360, 720)
	for _, path := range []string{"/submissions", "/submissions/1", "/games", "/"} {
		if b.Open(s.url + path); testbrowser.Eval[bool](b, "document.documentElement.scrollWidth > innerWidth") {
			t.Errorf("%s is wider than a phone", path)
		}
	}
	want("#winner", name)
	if strings.Contains(b.Text("#winner"), "blue") {
		t.Error("a bot that only passes shares the win")
	}
	b.Follow("#signout")
	want(".end", "Sign in")
}

func TestTheOrganiserInTheBrowser(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	s.enter(s.add("red", ""), "x")
	b := testbrowser.Start(t)
	b.Open(s.url + "/signin")
	b.Do(chromedp.SendKeys(chromedp.CSS("#token"), s.organiser))
	b.Follow("#signin")
	b.Do(chromedp.SendKeys(chromedp.CSS("[name=deadline]"), "2099-05-05 09:30 UTC"))
	b.Follow("button.set")
	if got := b.Text("#deadline") + b.Text("#entrants"); !strings.Contains(got, "5 May 2099, 09:30 UTC") || !strings.Contains(got, "Passed") {
		t.Errorf("the page says %q", got)
	}
	b.Click("[type=checkbox]")
	b.Follow("[action='/finale'] button")
	s.finished("main")
	b.Open(s.url)
	if got := b.Text("#deadline") + b.Text("#winner"); !strings.Contains(got, "organiser has closed") || !strings.HasSuffix(got, "red") {
		t.Errorf("after a finale of red and a bundled bot, the page says %q", got)
	}
	b.Follow("[href$='projector.html']")
	b.Wait(`document.body.innerText.includes("red")`)
}
