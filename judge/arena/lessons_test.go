package arena

import (
	"html"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel"
	"github.com/gavel-judge/gavel/examples/starter"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/game/registry"
	"github.com/gavel-judge/gavel/judge/gamedir"
)

// wantPage waits until a page holds each of the parts, and returns it.
func (s *site) wantPage(path, cookie string, parts ...string) (page string) {
	s.t.Helper()
	defer func() {
		if s.t.Failed() {
			s.t.Logf("%s is\n%.6000s", path, page)
		}
	}()
	for _, part := range parts {
		testenv.Eventually(s.t, path+" to say "+part, func() bool {
			page = s.send("GET", path, nil, "Cookie", cookie).body
			return strings.Contains(html.UnescapeString(page), part)
		})
	}
	return page
}

func (s *site) playFolder(dir string) {
	game, err := gamedir.Find(dir)
	check(s.t, err)
	s.config.Plan = planOf(s.t, judge.Options{Referee: game})
}

func TestEachBuiltInGameHasRulesToShow(t *testing.T) {
	for _, name := range registry.Names() {
		if _, err := fs.Stat(gavel.Manual(), "docs/"+name+".md"); err != nil {
			t.Error(err)
		}
	}
}

func TestEachKitPassesTheCheckAsDownloaded(t *testing.T) {
	t.Parallel()
	s := newSite(t).start()
	for _, kit := range starter.All() {
		t.Run(kit.Language, func(t *testing.T) {
			testenv.Program(t, kit.Needs)
			if sub := s.submit(s.add(kit.Language, ""), "kit.zip", s.send("GET", "/kits/"+kit.Language+".zip", nil).body); !sub.Playing {
				t.Errorf("%s\n%s", sub.Reason, sub.Log)
			}
		})
	}
}

func TestTheSiteTeachesABuiltInGame(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	s := newSite(t)
	s.config.Plan = planOf(t, judge.Options{Game: "punter", Maps: []string{"testdata/rivers.json"}})
	s.config.Executable = "testdata/bot.sh"
	red := s.start().add("red", "")
	cookie := s.signIn(red).cookie
	for _, path := range []string{"/", "/submissions"} {
		page := s.wantPage(path, cookie, `href="/rules"`, `href="/protocol"`, `href="/kits/python.zip"`, `href="/gavel"`, "This arena runs")
		if !regexp.MustCompile(`Python&nbsp;3\.\d+`).MatchString(page) {
			t.Errorf("%s gives no version of Python", path)
		}
	}
	s.wantPage("/rules", "", "Lambda Punter</h2>", "<table>", `<a href="/protocol">`, "10,000 ms a turn")
	s.wantPage("/protocol", "", `"game":"punter"`, `<pre class="answer">{"ready":true`, `"type":"end"`, "The clock</h3>")
	if got := s.send("GET", "/gavel", nil, "Cookie", cookie).body; got != player(t, "SECRET") {
		t.Errorf("the download is %.100q", got)
	}
	if a := s.send("GET", "/kits/cobol.zip", nil); a.status != 404 || !strings.Contains(a.body, "python") {
		t.Errorf("a kit that there is not: %d %s", a.status, a.body)
	}
	if sub := s.submit(red, "python.zip", s.send("GET", "/kits/python.zip", nil).body); !sub.Playing {
		t.Errorf("the kit is refused: %+v", sub)
	}
}

func TestTheSiteTeachesAGameWithItsOwnReferee(t *testing.T) {
	t.Parallel()
	testenv.Program(t, "python3")
	s, dir := newSite(t), filepath.Join(t.TempDir(), "game")
	check(t, os.CopyFS(dir, os.DirFS("../../examples/games/liarsdice")))
	rules := "\ufeff# Würfel\r\n\r\n<script>alert(1)</script>\r\n\r\n| a | b |\r\n|--:|---|\r\n| 1 | [x](javascript:alert(1)) |\r\n"
	check(t, os.WriteFile(filepath.Join(dir, "RULES.md"), []byte(rules), 0o644))
	s.playFolder(dir)
	s.start()
	check(t, os.RemoveAll(dir))
	if page := s.wantPage("/rules", "", "Würfel</h2>", `<td align="right">1</td>`, "liarsdice, 2 seats"); strings.Contains(page, "alert") {
		t.Errorf("the rules can run a script:\n%s", page)
	}
	if page := s.wantPage("/protocol", "", `"cup":[`); strings.Count(html.UnescapeString(page), `"game":"liarsdice"`) != 1 {
		t.Errorf("the exchange is not one seat's:\n%s", page)
	}
	if sub := s.submit(s.add("red", ""), "python.zip", s.send("GET", "/kits/python.zip", nil).body); !sub.Playing {
		t.Errorf("the kit is refused: %+v", sub)
	}
	if a := s.send("GET", "/kits/go.zip", nil); a.status != 404 {
		t.Errorf("a built-in game's kit is offered: %d", a.status)
	}
}
