package sandbox_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/internal/sandbox"
)

// anyAnswer does for a setup and for a turn.
const anyAnswer = `{"ready":true,"pass":true}`

const pythonBot = "import sys\nfor _ in sys.stdin:\n    print('" + anyAnswer + "', flush=True)\n"

func parse(t *testing.T, dir, spec string) bot.Bot {
	t.Helper()
	bots, err := bot.ParseAll([]string{spec}, dir, "voronoi")
	if err != nil {
		t.Fatal(err)
	}
	return bots[0]
}

func tool(t *testing.T, dir string, args ...string) {
	t.Helper()
	c := exec.Command(testenv.Program(t, args[0]), args[1:]...)
	c.Dir = dir
	if output, err := c.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", args, err, output)
	}
}

func TestScriptsRun(t *testing.T) {
	needSandbox(t)
	testenv.Program(t, "python3")
	testenv.Program(t, "node")
	dir := t.TempDir()
	write(dir+"/a b.py", pythonBot, 0o600)
	write(dir+"/script", "#!/usr/bin/env python3\n"+pythonBot, 0o755)
	write(dir+"/wrapped/bot", "#!/bin/sh\nexec python3 main.py\n", 0o755)
	write(dir+"/wrapped/main.py", pythonBot, 0o644)
	write(dir+"/a.js", "require('readline').createInterface({input: process.stdin}).on('line', () => console.log('"+anyAnswer+"'))", 0o644)
	check(os.Symlink("wrapped/main.py", dir+"/link.py"))
	tool(t, dir, "python3", "-m", "venv", "--without-pip", "venv")
	write(must(filepath.Glob(dir + "/venv/lib/*/site-packages"))[0]+"/installed.py", pythonBot, 0o644)
	write(dir+"/importer.py", "import installed", 0o644)
	for _, spec := range []string{"a b.py", "link.py", "script", "wrapped", "python3 wrapped/main.py --depth 3", "venv/bin/python importer.py", "a.js"} {
		t.Run(spec, func(t *testing.T) { wantNoFault(t, play(t, confined(), parse(t, dir, spec))) })
	}
}

func TestARuntimeInTheHomeFolderIsShownWithoutIt(t *testing.T) {
	needSandbox(t)
	home := t.TempDir()
	version := home + "/.pyenv/versions/3.99"
	secrets := write(home+"/.ssh/key", "", 0o644) + " " + write(home+"/.pyenv/version", "", 0o644)
	write(version+"/lib/python3.99/os.py", "library", 0o644)
	write(version+"/bin/python3", "#!/bin/sh\ncat "+version+"/lib/*/os.py; ls "+secrets+" 2>/dev/null; echo .\n", 0o755)
	shim := write(home+"/.pyenv/shims/python3", "#!/bin/sh\necho "+version+"/bin/python3\n", 0o755)
	// One installed straight into the home folder has the user's own things beside it.
	write(home+"/lib/python3.99/os.py", "library", 0o644)
	secrets += " " + write(home+"/bin/deploy", "", 0o755) + " " + write(home+"/lib/notes", "", 0o644)
	direct := write(home+"/bin/python3", "#!/bin/sh\ncat "+home+"/lib/*/os.py; ls "+secrets+" 2>/dev/null; echo .\n", 0o755)
	t.Setenv("HOME", home)
	t.Setenv("PATH", filepath.Dir(shim)+":/usr/bin:/bin:"+filepath.Dir(testenv.Program(t, "bwrap")))
	for _, python := range []string{shim, direct} {
		if got := start(t, command(true, python)).await(".\n"); got != "library.\n" {
			t.Errorf("%s saw %q", python, got)
		}
	}
}

func TestEndingsAreAsExactInside(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		for script, want := range map[string]string{
			"exit 0":                   "exited with status 0",
			"sleep 60 & exit 139":      "exited with status 139",
			"kill -SEGV $$":            "was killed by signal SIGSEGV (segmentation fault)",
			"trap 'kill 0' EXIT":       "was killed by signal SIGTERM (terminated)",
			"kill -KILL $$":            "was killed by signal SIGKILL (killed)",
			"exec >&-; exec sleep 600": stillRunning,
		} {
			r := start(t, command(true, "/bin/sh", "-c", script))
			if got := must(r.Await(t.Context(), time.Time{}, r, func() bool { return false })); got != process.Closed {
				t.Fatalf("%s: outcome %d", script, got)
			}
			if want != stillRunning {
				r.ending()
			}
			if got := r.Ending(r); got != want || r.OverMemory() {
				t.Errorf("%s: it %s, and past the memory limit is %v", script, got, r.OverMemory())
			}
		}
	})
}

func TestTimeoutsAreDiagnosedInside(t *testing.T) {
	eachWay(t, func(t *testing.T) {
		idle, busy := start(t, command(true, "/bin/sh", "-c", "cat >/dev/null; :")), start(t, command(true, "/bin/sh", "-c", "while :; do :; done"))
		idle.Send([]byte("request\n"))
		busy.Send([]byte("request\n"))
		if busy.WaitsForInput() || busy.Unread() != len("request\n") {
			t.Errorf("the busy bot: waiting is %v, with %d unread", busy.WaitsForInput(), busy.Unread())
		}
		busy.kill()
		testenv.Eventually(t, "the idle bot to be seen waiting", func() bool { return idle.Unread() == 0 && idle.WaitsForInput() })
	})
}

func TestAProgramThatCannotStartIsTheBotsFault(t *testing.T) {
	needSandbox(t)
	var pool process.Pool
	defer pool.Close()
	dir := t.TempDir()
	for path, want := range map[string]unix.Errno{
		dir + "/gone": unix.ENOENT, write(dir+"/text", "text", 0o755): unix.ENOEXEC, write(dir+"/plain", "#!/bin/sh", 0o644): unix.EACCES,
	} {
		var refused *process.StartError
		if _, err := pool.Start(command(true, path)); !errors.As(err, &refused) || refused.Errno != want {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	if left := cgroupsOf(os.Getpid()); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func TestWithoutConfinementNothingRuns(t *testing.T) {
	needSandbox(t)
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	var pool process.Pool
	defer pool.Close()
	causes := []error{sandbox.ErrNoBubblewrap, sandbox.ErrOldBubblewrap, sandbox.ErrNoNamespaces}
	for _, c := range []struct {
		version, trial string
		cause          error
	}{
		{"", "", sandbox.ErrNoBubblewrap},
		{"0.6.1", "true", sandbox.ErrOldBubblewrap},
		{"0.10.0", "false", sandbox.ErrNoNamespaces},
		{"0.8.0", "true", nil},
	} {
		if c.version != "" {
			write(dir+"/bwrap", "#!/bin/sh\ncase $1 in --version) echo bubblewrap "+c.version+";; --unshare-user) "+c.trial+
				";; *) echo 'bwrap: no namespace for you' >&2; exit 1;; esac", 0o755)
		}
		_, err := pool.Start(command(true, "/bin/true"))
		if !errors.As(err, new(*process.SandboxError)) || c.version != "" && !strings.Contains(err.Error(), "no namespace for you") ||
			slices.ContainsFunc(causes, func(cause error) bool { return errors.Is(err, cause) != errors.Is(c.cause, cause) }) {
			t.Errorf("version %q: got %v", c.version, err)
		}
	}
}

func TestTheCallsOfA32BitProgramDoNotPassTheFilter(t *testing.T) {
	needSandbox(t)
	if runtime.GOARCH != "amd64" {
		t.Skip("the program is written for x86")
	}
	dir := t.TempDir()
	write(dir+"/exit.s", ".globl _start\n_start: mov $1, %eax\nmov $5, %ebx\nint $0x80\n", 0o644)
	tool(t, dir, "gcc", "-nostdlib", "-static", "-o", "exit", "exit.s")
	// A kernel without 32-bit calls sends SIGSEGV.
	if got := start(t, command(true, dir+"/exit")).ending(); !strings.Contains(got, "only 64-bit programs") && !strings.Contains(got, "SIGSEGV") {
		t.Errorf("it %s", got)
	}
}
