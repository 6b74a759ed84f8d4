package main

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	json "github.com/goccy/go-json"
	"github.com/sourcegraph/conc"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/arena"
	"github.com/gavel-judge/gavel/judge/contest"
)

const arenaBot = "../../judge/arena/testdata/bot.sh"

// An arenaProcess is gavel serve, with its data in dir/data.
type arenaProcess struct {
	t        *testing.T
	cmd      *exec.Cmd
	url, log string
}

func startArena(t *testing.T, dir string, flags ...string) *arenaProcess {
	t.Helper()
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
	log, err := os.CreateTemp(dir, "log")
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	a := &arenaProcess{t: t, log: log.Name(), cmd: gavelCommand(dir, append([]string{"serve", "--data", "data", "--addr", "127.0.0.1:0"}, flags...)...)}
	a.cmd.Stdout, a.cmd.Stderr = log, log
	if err := a.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.end(syscall.SIGKILL) })
	testenv.Eventually(t, "the arena to start", func() bool { return a.logged(`"url":"(.*?)"`) != "" || !testenv.Alive(a.cmd.Process.Pid) })
	if a.url = a.logged(`"url":"(.*?)"`); a.url == "" {
		t.Fatalf("the arena did not start: %s", a.logged(`(?s)(.*)`))
	}
	return a
}

// logged returns what a pattern's group first matches in the output so far.
func (a *arenaProcess) logged(pattern string) string {
	data, _ := os.ReadFile(a.log)
	if match := regexp.MustCompile(pattern).FindSubmatch(data); match != nil {
		return string(match[1])
	}
	return ""
}

func (a *arenaProcess) end(signal syscall.Signal) int {
	_ = a.cmd.Process.Signal(signal)
	return statusOf(a.cmd.Wait())
}

func (a *arenaProcess) call(method, path, token string, body io.Reader) ([]byte, error) {
	r, err := http.NewRequest(method, a.url+"/api/v1"+path, body)
	if err != nil {
		return nil, err
	}
	r.Header.Set("Authorization", "Bearer "+token)
	answer, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(r)
	if err != nil {
		return nil, err
	}
	defer answer.Body.Close()
	data, err := io.ReadAll(answer.Body)
	if answer.StatusCode >= 300 {
		a.t.Errorf("%s %s: %s %s", method, path, answer.Status, data)
	}
	return data, err
}

func askArena[T any](a *arenaProcess, path, token string) (v T) {
	a.t.Helper()
	data, err := a.call("GET", path, token, nil)
	if err == nil {
		err = json.Unmarshal(data, &v)
	}
	if err != nil {
		a.t.Fatal(err)
	}
	return v
}

type arenaStandings struct {
	Section        struct{ Stage string }
	Games, Planned int
}

var smallArena = []string{"--map", "grid:rows=3,cols=3", "--tokens", "2", "--turn-ms", "10000", "--setup-ms", "60000"}

func addClass(t *testing.T, dir string, size int) (tokens []string) {
	list := "name\n"
	for i := range size {
		list += fmt.Sprintf("team-%03d\n", i)
	}
	if err := os.WriteFile(filepath.Join(dir, "class.csv"), []byte(list), 0o644); err != nil {
		t.Fatal(err)
	}
	rows, err := csv.NewReader(strings.NewReader(gavel(t, dir, "entrant", "add", "--csv", "class.csv", "--data", "data"))).ReadAll()
	if err != nil || len(rows) != size+1 {
		t.Fatalf("the tokens are %q, %v", rows, err)
	}
	for _, row := range rows[1:] {
		tokens = append(tokens, row[len(row)-1])
	}
	return tokens
}

// A heldReader gives nothing until its channel closes.
type heldReader chan struct{}

func (r heldReader) Read([]byte) (int, error) {
	<-r
	return 0, io.EOF
}

// A slowReader gives a byte a second until its channel closes, so that its upload never stalls.
type slowReader chan struct{}

func (r slowReader) Read(p []byte) (int, error) {
	select {
	case <-r:
		return 0, io.EOF
	case <-time.After(time.Second):
		return copy(p, "#"), nil
	}
}

// rush has everyone upload at once, and kills the server as the last of
// killAt is acknowledged. It returns the receipts by entrant.
func (a *arenaProcess) rush(tokens []string, file func(int) []byte, killAt int64) []arena.Submission {
	receipts := make([]arena.Submission, len(tokens))
	var uploads conc.WaitGroup
	var acknowledged atomic.Int64
	begun, killed := make(heldReader), make(slowReader)
	for i, token := range tokens {
		uploads.Go(func() {
			// A tenth are slow, so that the kill is sure to come among them.
			var rest io.Reader = begun
			if i%10 == 0 {
				rest = killed
			}
			data, err := a.call("POST", "/submissions", token, io.MultiReader(bytes.NewReader(file(i)), rest))
			if err == nil && json.Unmarshal(data, &receipts[i]) == nil && acknowledged.Add(1) == killAt {
				a.end(syscall.SIGKILL)
				close(killed)
			}
		})
	}
	testenv.Eventually(a.t, "every upload to be under way", func() bool {
		files, _ := filepath.Glob(filepath.Join(a.cmd.Dir, "data", "scratch", "upload-*"))
		return len(files) == len(tokens)
	})
	close(begun)
	uploads.Wait()
	return receipts
}

func TestArenaSurvivesKillInTheRushAndInTheFinale(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script, err := os.ReadFile(arenaBot)
	if err != nil {
		t.Fatal(err)
	}
	file := func(i int) []byte {
		return fmt.Appendf(nil, "%s# %s\n", script, strings.Repeat(fmt.Sprint(i), 10_000))
	}
	tokens := addClass(t, dir, 100)
	a := startArena(t, dir, append(smallArena, "--deadline", "+1h", "--format", "swiss", "--games", "2", "--jobs", "2")...)
	organiser := a.logged(`(gavel_\w+)`)
	receipts := a.rush(tokens, file, 60)

	// The deadline passes while the server is down, or just after.
	gavel(t, dir, "entrant", "deadline", "+1s", "--data", "data")
	a = startArena(t, dir, "--deadline", "+1h", "--jobs", "2")
	// The disk shows a game at once, where the standings may be cached until the finale is over.
	played := func() int {
		files, _ := filepath.Glob(filepath.Join(dir, "data", "finales", "1-main", "games", "*.gz"))
		return len(files)
	}
	work := func() string {
		log, _ := os.Stat(a.log)
		return fmt.Sprint(played(), log.Size())
	}
	progress := func(what string, done func() bool) {
		// Each step gets the patience that Eventually has for one.
		for !done() {
			last := work()
			testenv.Eventually(t, what, func() bool { return done() || work() != last })
		}
	}
	progress("the finale to be under way", func() bool { return played() > 0 })
	a.end(syscall.SIGKILL)
	if late := a.logged(`(?s)playing the finale.*(submission checked)`); late != "" || a.logged(`(submission checked)`) == "" {
		t.Errorf("checks must follow the restart, and come before the finale:\n%s", a.logged(`(?s)(.*)`))
	}
	folder, err := contest.Open(filepath.Join(dir, "data", "finales", "1-main"))
	if err != nil {
		t.Fatal(err)
	}
	before, err := folder.Standings()
	if err != nil || before.Games == 0 || before.Games == before.Planned {
		t.Fatalf("the kill did not come mid-finale: %+v, %v", before, err)
	}

	a = startArena(t, dir, "--jobs", "2")
	hashes, acknowledged := map[string]string{}, 0
	for _, e := range folder.Spec.Entrants {
		hashes[e.Name] = e.SHA256
	}
	for i, receipt := range receipts {
		if receipt.ID == 0 {
			continue
		}
		acknowledged++
		path := fmt.Sprint("/submissions/", receipt.ID)
		stored, _ := a.call("GET", path+"/file", tokens[i], nil)
		if sub := askArena[arena.Submission](a, path, tokens[i]); !sub.Playing || !bytes.Equal(stored, file(i)) || hashes[sub.Entrant] != receipt.SHA256 {
			t.Errorf("%+v was acknowledged, and is now %+v", receipt, sub)
		}
	}
	var table arenaStandings
	progress("the finale to end", func() bool {
		table = askArena[arenaStandings](a, "/standings", organiser)
		return table.Section.Stage == "finished"
	})
	t.Logf("%d of 100 uploads acknowledged, %d in the finale; killed after %d of %d games", acknowledged, len(hashes), before.Games, table.Planned)
	if status := a.end(syscall.SIGTERM); status != 0 || table.Games != table.Planned || a.logged(`(gavel_)`) != "" {
		t.Errorf("the arena exits with %d after %+v:\n%s", status, table, a.logged(`(?s)(.*)`))
	}
	gavel(t, dir, "standings", "--verify", folder.Dir)
}

func TestSubmitToAnArena(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a := startArena(t, dir, smallArena...)
	token := addClass(t, dir, 1)[0]
	good, err := filepath.Abs(arenaBot)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "broken"), []byte("#!/bin/sh\nprintf 'oops\\033[2J\\n' >&2\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		env    string
		args   []string
		status int
		says   string
	}{
		{token, []string{good}, 0, "Entered team-000 as submission 1"},
		{"stale", []string{good, "--token", token, "--json"}, 0, `{"ok":true,"id":2,`},
		{token, []string{"broken", "--tokens", "5"}, 1, `--tokens is ignored(?s).*oops\\x1b.*Refused: crash at setup`},
		{"", []string{good}, 2, "set GAVEL_TOKEN"},
		{"wrong", []string{good}, 1, "that token is wrong"},
		{token, []string{"python3 bot.py"}, 2, "not a command"},
	} {
		cmd := gavelCommand(dir, append([]string{"submit", "--to", a.url}, c.args...)...)
		cmd.Env = append(os.Environ(), "GAVEL_TOKEN="+c.env)
		if out, err := cmd.CombinedOutput(); statusOf(err) != c.status || !regexp.MustCompile(c.says).Match(out) {
			t.Errorf("submit %q: %v\n%s", c.args, err, out)
		}
	}
	if list := gavel(t, dir, "entrant", "list", "--data", "data"); !regexp.MustCompile(`team-000 +main +3 .* refused .*an earlier one plays`).MatchString(list) {
		t.Errorf("the list is\n%s", list)
	}
}

func TestADeadlineNamesItsZoneWithoutTheSystemsZoneFiles(t *testing.T) {
	t.Parallel()
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "%v", err)
	}
	dir := t.TempDir()
	gavel(t, dir, "entrant", "add", "red", "--data", "data")
	args := []string{"--dev-bind", "/", "/", "--setenv", "GOROOT", dir, "--unsetenv", "ZONEINFO"}
	if _, err := os.Stat("/usr/share/zoneinfo"); err == nil {
		args = append(args, "--tmpfs", "/usr/share/zoneinfo")
	}
	cmd := exec.Command("bwrap", append(args, "gavel", "entrant", "deadline", "2099-07-01 17:00 Europe/Paris", "--data", "data")...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "Europe/Paris (UTC+02:00)") {
		t.Errorf("%v\n%s", err, out)
	}
}
