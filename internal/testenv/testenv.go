// Package testenv finds what some tests need beyond Go, and seeds property
// tests. A test whose need is not met is skipped, with the reason; when CI is
// set, it fails.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"
)

// Lack ends a test that cannot run on this machine.
func Lack(t testing.TB, format string, args ...any) {
	t.Helper()
	why := fmt.Sprintf(format, args...)
	if os.Getenv("CI") != "" {
		t.Fatalf("%s, and in CI no test may be skipped", why)
	}
	t.Skip(why)
}

// Program returns the path of the first of these programs that is on PATH.
func Program(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	Lack(t, "this test needs %s on PATH", strings.Join(names, " or "))
	return ""
}

// Corpus returns a path within the folder that GAVEL_CORPUS names.
func Corpus(t testing.TB, elements ...string) string {
	t.Helper()
	root := os.Getenv("GAVEL_CORPUS")
	if root == "" {
		Lack(t, "this test needs GAVEL_CORPUS, the folder of official maps and games")
	}
	return filepath.Join(append([]string{root}, elements...)...)
}

// Linux skips a test that needs Linux, on any other system. That is no lack, since
// CI runs every test on Linux too.
func Linux(t testing.TB) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("this test needs Linux")
	}
}

// Eventually waits until done reports true. Its patience is for a busy machine.
// It asks less often as the wait grows, since asking a browser or a server takes
// processor time from the work that is awaited.
func Eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(5*time.Millisecond + min(time.Since(start)/10, 45*time.Millisecond)) {
		if time.Since(start) > time.Minute {
			t.Fatalf("waited a minute for %s", what)
		}
	}
}

// PIDs returns the process ids in a file, or none if there is no file yet.
func PIDs(file string) []int {
	data, _ := os.ReadFile(file)
	var pids []int
	for field := range strings.FieldsSeq(string(data)) {
		if pid, err := strconv.Atoi(field); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// FollowsChildren skips a test on macOS, where the judge cannot follow a child
// that leaves its bot's process group.
func FollowsChildren(t testing.TB) {
	t.Helper()
	if runtime.GOOS == "darwin" {
		t.Skip("this test needs Linux or Windows")
	}
}
