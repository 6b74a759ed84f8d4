package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	json "github.com/goccy/go-json"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testbrowser"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge/contest"
	"github.com/gavel-judge/gavel/judge/replay"
	"github.com/gavel-judge/gavel/judge/viewer"
)

const markupName = `</script><img onerror=alert(1) src=x>"`

// repeatably adds to a command the flags that keep chance and load out of its games.
func repeatably(args ...string) []string {
	return append(args, "--seed", "1", "--turn-ms", "600000", "--setup-ms", "600000")
}

// shownTexts returns the text of each element that a selector finds.
func shownTexts(b *testbrowser.Browser, selector string) string {
	return testbrowser.Eval[string](b, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent).join("|")`)
}

// markupContest plays 12 games on two maps, in dir/c. Its second entrant has
// markup for a name, and logs a secret.
func markupContest(t *testing.T, dir string) *contest.Folder {
	gavel(t, dir, repeatably("contest", "random", "renamed="+testbot.Spec(t, "turn:log=secret"), "gain", "--games", "4", "--out", "c")...)
	// A spec cannot give a name that holds "=", but a folder from elsewhere can.
	files, _ := filepath.Glob(filepath.Join(dir, "c", "games", "*"))
	for _, path := range append(files, filepath.Join(dir, "c", "contest.json")) {
		writeFile(t, path, strings.ReplaceAll(readFile(t, path), `"renamed"`, strconv.Quote(markupName)))
	}
	folder, err := contest.Open(filepath.Join(dir, "c"))
	if err != nil {
		t.Fatal(err)
	}
	return folder
}

func TestPagesOfContests(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	b := testbrowser.Start(t)
	dir := t.TempDir()
	folder := markupContest(t, dir)
	t.Run("static site", func(t *testing.T) { browseSite(t, b.For(t), dir, folder) })
	t.Run("match", func(t *testing.T) { browseMatch(t, b.For(t), dir) })
	t.Run("served and redacted", func(t *testing.T) { browseServed(t, b.For(t), folder) })
	t.Run("play --watch", func(t *testing.T) { watchPlay(t, b.For(t), dir) })
	t.Run("interrupted", func(t *testing.T) { watchInterrupted(t, b.For(t), dir) })
	t.Run("contest --watch", func(t *testing.T) { watchFinale(t, b.For(t), dir) })
}

func browseSite(t *testing.T, b *testbrowser.Browser, dir string, folder *contest.Folder) {
	standings, err := folder.Standings()
	if err != nil {
		t.Fatal(err)
	}
	var names, points []string
	for _, row := range standings.Rows {
		names, points = append(names, row.Name), append(points, strconv.Itoa(int(row.Points)))
	}
	noMarkup := func() {
		t.Helper()
		if !strings.Contains(b.Text("body"), markupName) || testbrowser.Eval[bool](b, "document.images.length > 0") {
			t.Errorf("a name became markup in %s", testbrowser.Eval[string](b, "location.href"))
		}
	}
	b.Open(strings.TrimSpace(gavel(t, dir, "standings", "c", "--html", "my site #1", "--title", markupName)))
	noMarkup()
	if got := shownTexts(b, "title, h1"); got != markupName+" · gavel|"+markupName+" final" {
		t.Errorf("the site is headed %s", got)
	}
	if got, want := shownTexts(b, "#standings .who")+" "+shownTexts(b, "#standings .points"), strings.Join(names, "|")+" "+strings.Join(points, "|"); got != want {
		t.Errorf("the table has %s, not %s", got, want)
	}
	if got := testbrowser.Eval[int](b, `document.querySelectorAll(".interval circle").length`); got != 3 {
		t.Errorf("%d ratings are drawn", got)
	}
	b.Follow(`.cross .heat-8 a[href="entrants/2.html#vs-1"]`) // gain beats greedy every time.
	noMarkup()
	if got := shownTexts(b, "tr:target .chips a"); got != "W|W|W|W" {
		t.Errorf("gain's games against greedy are %s", got)
	}
	b.Follow("tr:target .chips a")
	b.Wait("document.body.dataset.ready")
	noMarkup()
	index, _ := strconv.Atoi(strings.TrimSuffix(filepath.Base(testbrowser.Eval[string](b, "location.pathname")), ".html"))
	r, err := replay.ReadFile(folder.ReplayPath(index))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := shownTexts(b, ".score"), text.Number(r.Result.Scores[0])+"|"+text.Number(r.Result.Scores[1]); got != want {
		t.Errorf("game %d ends %s, not %s", index, got, want)
	}
	b.Follow(`nav a[href="../index.html"]`)
	b.Follow(`nav a[href="projector.html"]`)
	noMarkup()
	for _, request := range b.Requests() {
		if !strings.HasPrefix(request, "file://") {
			t.Errorf("the site asked for %s", request)
		}
	}
	checkSiteFiles(t, filepath.Join(dir, "my site #1"))
}

// checkSiteFiles checks that every link leads to a file, that every game has a
// link, and that neither code nor maps are repeated.
func checkSiteFiles(t *testing.T, site string) {
	top, _ := filepath.Glob(filepath.Join(site, "*.html"))
	below, _ := filepath.Glob(filepath.Join(site, "*", "*.html"))
	linked := map[string]bool{}
	for _, page := range append(top, below...) {
		html := readFile(t, page)
		if strings.Contains(html, "use strict") || strings.Contains(html, `"points"`+":") {
			t.Errorf("%s holds code or a map", page)
		}
		for _, link := range regexp.MustCompile(`(?:href|src)="([^"#:]+)["#]`).FindAllStringSubmatch(html, -1) {
			linked[filepath.Join(filepath.Dir(page), link[1])] = true
		}
	}
	inFolder := map[string]int{}
	for path := range linked {
		if _, err := os.Stat(path); err != nil {
			t.Error(err)
		}
		inFolder[filepath.Base(filepath.Dir(path))]++
	}
	if inFolder["games"] != 12 || inFolder["maps"] != 2 || inFolder["entrants"] != 3 {
		t.Errorf("the links lead to %v", inFolder)
	}
}

func browseMatch(t *testing.T, b *testbrowser.Browser, dir string) {
	var report struct{ Verdict string }
	if err := json.Unmarshal([]byte(gavel(t, dir, repeatably("match", "greedy", "random", "--games", "6", "--compress", "--out", "m", "--json")...)), &report); err != nil {
		t.Fatal(err)
	}
	b.Open(strings.TrimSpace(gavel(t, dir, "standings", "m", "--html", "match-site")))
	if got := b.Text("#verdict"); got != report.Verdict {
		t.Errorf("the verdict is %q, not %q", got, report.Verdict)
	}
	b.Follow(".chips a:nth-child(6)")
	b.Wait(`document.body.dataset.ready === "20"`)
}

func TestAMatchsPagesGiveItsOwnFigures(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var report contest.Report
	out := gavel(t, dir, repeatably("match", "greedy", "random", "--players", "3", "--field", "field=gain", "--games", "24", "--out", "m", "--json")...)
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	gavel(t, dir, "standings", "m", "--html", "site")
	projector := readFile(t, filepath.Join(dir, "site", "projector.html"))
	for _, want := range []string{
		fmt.Sprintf(">%d–%d–%d<", report.Wins, report.Draws, report.Losses), fmt.Sprintf(">%d–%d–%d<", report.Losses, report.Draws, report.Wins),
		fmt.Sprintf("%.0f Elo", math.Abs(*report.Elo)),
	} {
		if !strings.Contains(projector, want) || strings.Contains(projector, ">field<") {
			t.Errorf("the projector lacks %q, or ranks the field:\n%s", want, projector)
		}
	}
	if links := strings.Count(readFile(t, filepath.Join(dir, "site", "index.html")), `href="games/`); links != 24 {
		t.Errorf("the index links to %d games", links)
	}
}

func browseServed(t *testing.T, b *testbrowser.Browser, folder *contest.Folder) {
	for _, redact := range []bool{false, true} {
		server := httptest.NewServer(http.StripPrefix("/finale", viewer.NewSite(folder, viewer.PageOptions{Redact: redact})))
		defer server.Close()
		b.Open(server.URL + "/finale/")
		if got := shownTexts(b, "h1"); got != "Voronoi contest final" {
			t.Errorf("without a title, the site is headed %s", got)
		}
		b.Follow(`a[href="entrants/1.html"]`)
		b.Follow("#played a")
		b.Wait("document.body.dataset.ready")
		if told := strings.Contains(shownTexts(b, "#data"), "secret"); told == redact {
			t.Errorf("with Redact %v, the page holds the log: %v", redact, told)
		}
		for _, path := range []string{"games/12.html", "games/-1.html", "games/01.html", "entrants/3.html", "contest.json", "games/0.jsonl", "parts.html"} {
			if status := statusFor(t, server.URL+"/finale/"+path, ""); status != http.StatusNotFound {
				t.Errorf("%s gives %d", path, status)
			}
		}
	}
}

// statusFor gets a URL, under another host's name unless that is "".
func statusFor(t *testing.T, url, host string) int {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Host = host
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	return response.StatusCode
}

// A watched command has been started with --watch.
type watched struct {
	*exec.Cmd
	url    string
	stdin  io.Writer
	stderr *bufio.Scanner
	stdout strings.Builder
}

func startWatched(t *testing.T, dir string, args ...string) *watched {
	w := &watched{Cmd: gavelCommand(dir, append(repeatably(args...), "--watch", "--json")...)}
	w.Env, w.Stdout = append(os.Environ(), "BROWSER="), &w.stdout
	w.stdin, _ = w.StdinPipe()
	stderr, _ := w.StderrPipe()
	if err := w.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = w.Process.Kill(), w.Wait() })
	w.stderr = bufio.NewScanner(stderr)
	w.url = w.await(t, "Watch at ")
	return w
}

// await reads stderr up to a text, and returns the rest of that line.
func (w *watched) await(t *testing.T, want string) string {
	t.Helper()
	for w.stderr.Scan() {
		if _, rest, found := strings.Cut(w.stderr.Text(), want); found {
			return rest
		}
	}
	t.Fatalf("gavel ended without saying %q", want)
	return ""
}

// interrupt waits until play is over, presses Ctrl-C, and expects success.
func (w *watched) interrupt(t *testing.T) {
	t.Helper()
	w.await(t, "press Ctrl-C")
	_ = w.Process.Signal(os.Interrupt)
	if err := w.Wait(); err != nil || !json.Valid([]byte(w.stdout.String())) {
		t.Errorf("it ended with %v, and printed %s", err, &w.stdout)
	}
}

func watchPlay(t *testing.T, b *testbrowser.Browser, dir string) {
	w := startWatched(t, dir, "play", "gain", "greedy", "--tokens", "2", "--step")
	b.Open(w.url)
	b.Press(">>>")
	_, _ = io.WriteString(w.stdin, "\n")
	b.Wait(`document.body.dataset.ready > 0 && !document.getElementById("live").hidden`)
	root := regexp.MustCompile(`^http://127\.0\.0\.1:\d+/`).FindString(w.url)
	if other, local, guess := statusFor(t, w.url, "other.example"), statusFor(t, w.url, "localhost:9"), statusFor(t, root, ""); other != 403 || local != 200 || guess != 404 {
		t.Errorf("another host gets %d, localhost %d, and the address without its secret %d", other, local, guess)
	}
	_, _ = io.WriteString(w.stdin, "\n\n\n\n\n\n")
	b.Wait(`!document.getElementById("ending").hidden`)
	w.interrupt(t)
	var result playResult
	_ = json.Unmarshal([]byte(w.stdout.String()), &result)
	if got := shownTexts(b, ".score"); len(result.Scores) != 2 || got != text.Number(result.Scores[0])+"|"+text.Number(result.Scores[1]) {
		t.Errorf("the page ends %s, and the game %v", got, result.Scores)
	}
}

func watchFinale(t *testing.T, b *testbrowser.Browser, dir string) {
	// One entrant does not start until the page has been seen live.
	gate := filepath.Join(dir, "gate")
	writeFile(t, filepath.Join(dir, "late.sh"), "until [ -e \"$1\" ]; do sleep 0.05; done\nexec gavel bot gain\n")
	w := startWatched(t, dir, "contest", "random", "greedy", "late=sh late.sh "+text.Shell(gate), "--games", "2", "--jobs", "1")
	b.Open(w.url)
	if got := b.Text("h1"); !strings.HasSuffix(got, "live") {
		t.Errorf("the heading is %q", got)
	}
	testbrowser.Eval[bool](b, "window.stayed = true")
	writeFile(t, gate, "")
	b.Wait(`window.stayed && document.querySelector("h1 .tag").textContent === "final"`)
	if got := shownTexts(b, "#games, .ladder li:first-child :is(bdi, .points)"); got != "6 games|late|4" {
		t.Errorf("the projector ends with %s", got)
	}
	b.Wait("document.getAnimations().length === 0")
	b.Follow(".ladder a")
	b.Follow("#played a")
	b.Wait("document.body.dataset.ready")
	w.interrupt(t)
}

func TestASiteSaysWhatItLeavesOut(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	gavel(t, dir, repeatably("contest", "random", "greedy", "--games", "2", "--out", "c")...)
	if out, _ := gavelCommand(dir, "standings", "c", "--title", "Finale").CombinedOutput(); !strings.Contains(string(out), "--title needs --html") {
		t.Errorf("a title without a site gives %s", out)
	}
	torn := filepath.Join(dir, "c", "games", "1.jsonl")
	writeFile(t, torn, readFile(t, torn)[:100])
	if out, err := gavelCommand(dir, "standings", "c", "--html", "site").CombinedOutput(); err != nil || !strings.Contains(string(out), "left out 1 replay") {
		t.Errorf("a site with a torn replay gives %v, and %s", err, out)
	}
}
