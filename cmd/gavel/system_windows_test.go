package main

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gavel-judge/gavel/internal/programs"
	"github.com/gavel-judge/gavel/internal/testenv"
)

// TestWindows runs testdata/windows. $GAVEL and $TESTBOT are those programs' paths,
// and $ADDR is a free address. Beside the commands of TestScripts there are
//
//	await FILE  wait until a file is there
//	gone FILE   wait until the processes that a file lists have ended
func TestWindows(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/windows", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			listener, err := net.Listen("tcp", "127.0.0.1:0")
			if err != nil {
				return err
			}
			env.Setenv("ADDR", listener.Addr().String())
			env.Setenv("GAVEL", testenv.Program(t, "gavel"))
			env.Setenv("TESTBOT", testenv.Program(t, "testbot"))
			env.Setenv("LocalAppData", filepath.Join(env.WorkDir, "José's cache"))
			env.Values["t"] = env.T()
			return listener.Close()
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "needs": needs, "await": await, "gone": gone},
	})
}

func await(ts *testscript.TestScript, _ bool, args []string) {
	testenv.Eventually(ts.Value("t").(testing.TB), args[0], func() bool {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err == nil
	})
}

func gone(ts *testscript.TestScript, _ bool, args []string) {
	pids := testenv.PIDs(ts.MkAbs(args[0]))
	if len(pids) == 0 {
		ts.Fatalf("%s lists no process", args[0])
	}
	testenv.Eventually(ts.Value("t").(testing.TB), "the bots to be gone", func() bool { return !slices.ContainsFunc(pids, testenv.Alive) })
}

func TestPythonIsNotTheStoresStandIn(t *testing.T) {
	want, err := programs.Find("python3")
	if err != nil {
		testenv.Lack(t, "this test needs Python")
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "python.cmd"), "@echo Python was not found; run without arguments to install from the Microsoft Store.\r\n@exit /b 9009\r\n")
	t.Setenv("PATH", dir)
	if got, err := programs.Find("python3"); err == nil {
		t.Errorf("found %s", got)
	}
	writeFile(t, filepath.Join(dir, "py.cmd"), `@"`+want+`" %*`+"\r\n")
	t.Setenv("PATH", dir+";")
	if got, err := programs.Find("python3"); got != want {
		t.Errorf("through py, found %q and not %s: %v", got, want, err)
	}
}
