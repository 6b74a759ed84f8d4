package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/internal/text"
)

// siteOf plays a contest or a match into dir/name, and returns the folder of its site.
func siteOf(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	gavel(t, dir, repeatably(append(args, "--out", name)...)...)
	gavel(t, dir, "standings", name, "--html", name+"-site")
	return filepath.Join(dir, name+"-site")
}

func pageHas(t *testing.T, site, name string, wants ...string) string {
	t.Helper()
	page := readFile(t, filepath.Join(site, name))
	for _, want := range wants {
		if !strings.Contains(page, want) {
			t.Errorf("%s lacks %q:\n%.6000s", name, want, page)
		}
	}
	return page
}

func TestASiteWorksForEveryone(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	args := []string{"contest", "--games", "2", "--tokens", "2", "--map", "grid:rows=3,cols=3"}
	for _, name := range []string{"01=random", "02=greedy", "03=gain", "04=random"} {
		args = append(args, "an-entrant-with-a-long-name-"+name)
	}
	site := siteOf(t, dir, "c", args...)
	match := siteOf(t, dir, "m", "match", "gain", "random", "--players", "3", "--field", "greedy", "--games", "12", "--tokens", "2", "--sprt", "0,50")
	testbrowser.Each(t, func(t *testing.T, b *testbrowser.Browser) {
		for _, page := range []string{site + "/projector.html", site + "/entrants/0.html", site + "/games/0.html", match + "/index.html", site + "/index.html"} {
			b.Open("file://" + page)
			b.Survey()
		}
		b.Resize(390, 720)
		b.Settle()
		whole := `[...document.querySelectorAll(".cross .label span:last-child")].filter(e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight + 1).map(e => e.textContent)`
		if ends := testbrowser.Eval[[]string](b, whole); len(ends) != 8 || !slices.Contains(ends, "03") {
			t.Errorf("on a phone, the cross-table shows these ends of names: %q", ends)
		}
		b.Follow(".cross td a")
		if width := testbrowser.Eval[float64](b, `document.querySelector(".chips a").offsetWidth`); width < 44 {
			t.Errorf("on a phone, a game's chip is %g pixels wide", width)
		}
		b.Follow(".chips a")
		b.Follow(".entrants a")
		b.Wait(`document.getElementById("played")`)
	})
}

func TestASiteLeadsToEveryGame(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	four := siteOf(t, dir, "four", "contest", "a=random", "b=greedy", "c=gain", "d=random", "--players", "4", "--games", "4", "--tokens", "2")
	if row := regexp.MustCompile(`id="vs-1".*`).FindString(pageHas(t, four, "entrants/0.html")); !strings.Contains(row, `href="../games/0.html"`) {
		t.Errorf("at four seats, an opponent's row is %s", row)
	}
	pageHas(t, four, "games/0.html", `href="../entrants/0.html"`, `href="../entrants/3.html"`)

	for folder, size := range map[string]string{"east": "5", "west": "6"} {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o755); err != nil {
			t.Fatal(err)
		}
		writeFile(t, filepath.Join(dir, folder, "map.json"), `{"vertices":[{"id":0,"value":1},{"id":1,"value":`+size+`}],"edges":[]}`)
	}
	idle := "idle=" + testbot.Spec(t, "turn:log=hello")
	match := siteOf(t, dir, "m", "match", idle, "gain", "--map", "east/map.json", "--map", "west/map.json", "--games", "8", "--tokens", "1", "--sprt", "0,50")
	pageHas(t, match, "index.html", `<a href="#map-1"><bdi>west/map</bdi>`, `id="map-1"`, "east/map", "<b>Test ")
	swept := siteOf(t, dir, "swept", "match", "random", "gain", "--games", "8")
	pageHas(t, swept, "index.html", `class="tag heat-0">0%`, "all lost", `class="interval"`)
}

func TestAContestThatRanOutOfTimeIsFinal(t *testing.T) {
	t.Parallel()
	site := siteOf(t, t.TempDir(), "c", "contest", "random", "greedy", "--games", "1000000", "--time", "300ms")
	for _, name := range []string{"index.html", "projector.html", "entrants/0.html"} {
		if page := pageHas(t, site, name, ">final<"); strings.Contains(page, "<progress") || strings.Contains(page, "1,000,000") {
			t.Errorf("%s still counts towards the plan", name)
		}
	}
}

// siteFiles returns each file of a site under its path there.
func siteFiles(t *testing.T, site string) map[string]string {
	files := map[string]string{}
	if err := fs.WalkDir(os.DirFS(site), ".", func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			files[path] = readFile(t, filepath.Join(site, path))
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAnAnonymousSiteNamesNobody(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "s4711.sh"), "echo \"$0 of Zoltan\" >&2; exit 3\n")
	field := []string{"zoltan=sh s4711.sh", "yvonne=greedy", "xavier=gain"}
	siteOf(t, dir, "c", slices.Concat([]string{"contest", "--games", "2"}, field)...)
	siteOf(t, dir, "m", "match", field[0], field[1], "--players", "3", "--field", field[2], "--games", "6")
	private := regexp.MustCompile(`(?i)zoltan|yvonne|xavier|s4711|` + regexp.QuoteMeta(dir) + `|UTC|"seed":"\d`)
	for _, folder := range []string{"c", "m"} {
		gavel(t, dir, "standings", folder, "--html", folder+"1", "--anonymous")
		key := filepath.Join(dir, folder, "aliases.csv")
		writeFile(t, key, "\uFEFF"+strings.ReplaceAll(readFile(t, key), "\n", "\r\n\r\n")) // As a spreadsheet might save it.
		gavel(t, dir, "standings", folder, "--html", folder+"2", "--anonymous")
		again := siteFiles(t, filepath.Join(dir, folder+"2"))
		for path, content := range siteFiles(t, filepath.Join(dir, folder+"1")) {
			if found := private.FindString(path + content); found != "" {
				t.Errorf("%s of %s holds %q", path, folder, found)
			}
			if again[path] != content {
				t.Errorf("%s of %s differs when it is made again", path, folder)
			}
		}
		gavel(t, dir, "standings", folder, "--verify")
	}
	key := readFile(t, filepath.Join(dir, "c", "aliases.csv"))
	winner := regexp.MustCompile(`(Bot \w+),xavier`).FindStringSubmatch(key)[1]
	pageHas(t, filepath.Join(dir, "c1"), "index.html", `medal-1">1</span><th scope="row" class="who"><a href="entrants/`)
	aliases := slices.Sorted(slices.Values(regexp.MustCompile(`Bot \w+`).FindAllString(key, -1)))
	pageHas(t, filepath.Join(dir, "c1"), "entrants/"+string(rune('0'+slices.Index(aliases, winner)))+".html", "1</span> <bdi>"+winner, "4–0–0")
	pageHas(t, filepath.Join(dir, "c1"), "games/0.html", aliases[0]+" vs "+aliases[1])
	if other := readFile(t, filepath.Join(dir, "m", "aliases.csv")); !slices.ContainsFunc(aliases, func(alias string) bool { return !strings.Contains(other, alias) }) {
		t.Errorf("the same names get the same aliases in another contest: %s", other)
	}

	writeFile(t, filepath.Join(dir, "c", "aliases.csv"), "alias,name\nA,zoltan\nA,yvonne\n")
	for want, args := range map[string][]string{`"yvonne" has no alias of its own`: {"--html", "c3"}, "--anonymous needs --html": nil} {
		if out, _ := gavelCommand(dir, append([]string{"standings", "c", "--anonymous"}, args...)...).CombinedOutput(); !strings.Contains(string(out), want) {
			t.Errorf("got %s, without %q", out, want)
		}
	}
}

// watchInterrupted follows an entrant's page through a contest that Ctrl-C ends.
func watchInterrupted(t *testing.T, b *testbrowser.Browser, dir string) {
	gate := filepath.Join(dir, "first-gate")
	writeFile(t, filepath.Join(dir, "gated.sh"), "until rm \"$1\" 2>/dev/null; do sleep 0.05; done\nexec gavel bot gain\n")
	w := startWatched(t, dir, "contest", "random", "gated=sh gated.sh "+text.Shell(gate), "--games", "2", "--jobs", "1", "--fresh")
	b.Open(strings.Replace(w.url, "projector", "entrants/0", 1))
	writeFile(t, gate, "")
	b.Wait(`document.querySelectorAll("#played tbody tr").length === 1 && document.getElementById("live").checkVisibility()`)
	_ = w.Process.Signal(os.Interrupt)
	b.Wait(`!document.getElementById("live")?.checkVisibility()`)
	b.Open("about:blank")
	b.TakeErrors() // The page's requests were refused.
}

func TestTheProjectorShowsAScoreThatBreaksATie(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	// The first seat takes the best vertex and wins, so each has a point. Only greedy scores when it is second.
	writeFile(t, filepath.Join(dir, "two.json"), `{"vertices":[{"id":0,"value":70},{"id":1,"value":9},{"id":2,"value":5}],"edges":[]}`)
	writeFile(t, filepath.Join(dir, "top.sh"), `read -r _; echo '{"ready":true}'; read -r _; echo '{"vertex":0}'; read -r _`)
	site := siteOf(t, dir, "c", "contest", "greedy", "top=sh top.sh", "--map", "two.json", "--tokens", "1", "--games", "2")
	pageHas(t, site, "projector.html", `tiebreak muted">79<`, `tiebreak muted">70<`, "score, which breaks ties")
}
