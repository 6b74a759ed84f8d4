package main

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
)

const (
	exitFailed   = 1
	exitBadInput = 2
)

// TestMain puts gavel and testbot on PATH. Both are this test binary. Without
// --seed this gavel takes 1, unless DRAW_SEEDS is set. Where TESTBOT is set, a
// copy under any other name is testbot too, and does not run the tests again.
func TestMain(m *testing.M) {
	os.Setenv("GORACE", "atexit_sleep_ms=0")
	if strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") != "gavel" {
		testbot.Dispatch()
		if os.Getenv("TESTBOT") != "" {
			playTestbot()
		}
	}
	if os.Getenv("DRAW_SEEDS") == "" {
		drawSeed = func() int64 { return 1 }
	}
	testenv.Overlap(2)
	testscript.Main(m, map[string]func(){"gavel": main, "testbot": playTestbot})
}

func playTestbot() {
	if testbot.Play(os.Args[1:]) != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// TestScripts runs testdata/script. Beside testscript's own commands there are
//
//	exits N PROGRAM ARG…  run a program, and expect that exit status
//	needs PROGRAM…        skip without these; "corpus" sets $CORPUS
func TestScripts(t *testing.T) {
	t.Parallel()
	samples, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	// A script has no home, and would compile Go's library afresh for each bot.
	cache, _ := os.UserCacheDir()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Setenv("SAMPLES", samples)
			env.Setenv("XDG_CACHE_HOME", cache)
			env.Setenv("GOCACHE", os.Getenv("GOCACHE"))
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "needs": needs},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(statusOf(ts.Exec(args[1], args[2:]...))); got != args[0] {
		ts.Fatalf("the exit status is %s, not %s", got, args[0])
	}
}

func needs(ts *testscript.TestScript, _ bool, args []string) {
	t := ts.Value("t").(testing.TB)
	for _, need := range args {
		if need == "corpus" {
			ts.Setenv("CORPUS", testenv.Corpus(t))
		} else {
			testenv.Program(t, need)
		}
	}
}

func statusOf(err error) int {
	var exit *exec.ExitError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &exit):
		return exit.ExitCode()
	}
	return -1
}

// gavelCommand returns gavel as a real process that is yet to be started in dir.
func gavelCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("gavel", args...)
	cmd.Dir = dir
	return cmd
}

// gavel runs gavel in dir, expects success, and returns its stdout.
func gavel(t testing.TB, dir string, args ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := gavelCommand(dir, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("gavel %s: %v\n%s%s", strings.Join(args, " "), err, out, &stderr)
	}
	return string(out)
}
