package bot_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

var handIns = flag.Int("handins", 100, "how many hand-ins BenchmarkHandIns resolves")

// kinds are a class's mix. Each source gets its own number, so that no two are equal.
var kinds = []struct {
	file, source string
	compiler     []string
}{
	{"main.py", "import sys\nprint(%d, sys.stdin.read())\n", nil},
	{"main.c", "#include <stdio.h>\nint main() { return getchar() + %d; }\n", []string{"gcc", "-O2", "main.c"}},
	{"main.cpp", "#include <iostream>\n#include <map>\nint main() { std::map<int, int> m; std::cin >> m[%d]; }\n", []string{"g++", "-O2", "-std=gnu++20", "main.cpp"}},
	{"main.go", "package main\nimport \"fmt\"\nfunc main() { fmt.Println(%d) }\n", []string{"go", "build", "main.go"}},
	{"Main.java", "class Main { public static void main(String[] a) { System.out.println(%d); } }\n", []string{"javac", "Main.java"}},
	{"main.rs", "fn main() { println!(\"%d\"); }\n", []string{"rustc", "-O", "main.rs"}},
}

// BenchmarkHandIns compares resolving zipped hand-ins, one at a time, with their
// compilers alone, and with a second run. With -handins 1000, ms/hand-in should
// be what it is for 100.
func BenchmarkHandIns(b *testing.B) {
	for _, program := range []string{"python3", "g++", "javac", "rustc"} {
		testenv.Program(b, program)
	}
	// Go's own cache stays warm for both sides.
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	must(b, err)
	b.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
	var compilers, first, second time.Duration
	timed := func(total *time.Duration, work func() error) {
		start := time.Now()
		must(b, work())
		*total += time.Since(start)
	}
	for b.Loop() {
		b.Setenv("XDG_CACHE_HOME", b.TempDir())
		r := bot.Resolver{Dir: b.TempDir(), Game: "voronoi"}
		resolve := func(i int) func() error {
			return func() error {
				_, err := r.Resolve(b.Context(), fmt.Sprint(i, ".zip"), replay.Limits{})
				return err
			}
		}
		for i := range *handIns {
			kind := kinds[i%len(kinds)]
			source := fmt.Sprintf(kind.source, i)
			write(b, r.Dir, fmt.Sprint(i, ".zip"), zipOf(b, files{"project/src/" + kind.file: source, "project/report.pdf": "%PDF"}))
			// The two take turns, so that a change in the machine's load meets both.
			if kind.compiler != nil {
				write(b, r.Dir, fmt.Sprint(i, "/", kind.file), source)
				command := exec.Command(kind.compiler[0], kind.compiler[1:]...)
				command.Dir = filepath.Join(r.Dir, fmt.Sprint(i))
				timed(&compilers, command.Run)
			}
			timed(&first, resolve(i))
		}
		// A second run is another process, so it makes its working copies anew.
		moved := b.TempDir()
		must(b, os.Rename(filepath.Join(os.Getenv("XDG_CACHE_HOME"), "gavel"), filepath.Join(moved, "gavel")))
		b.Setenv("XDG_CACHE_HOME", moved)
		must(b, os.RemoveAll(filepath.Join(moved, "gavel", "working")))
		for i := range *handIns {
			timed(&second, resolve(i))
		}
	}
	b.ReportMetric(first.Seconds()/compilers.Seconds(), "first/compilers")
	b.ReportMetric(second.Seconds()/compilers.Seconds(), "second/compilers")
	b.ReportMetric(first.Seconds()*1000/float64(b.N**handIns), "ms/hand-in")
}
