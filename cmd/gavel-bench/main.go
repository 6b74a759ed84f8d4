//go:build unix

// Bench measures gavel, and prints each figure beside a baseline from the same
// run. docs/performance.md explains the rows. Run it from the checkout:
//
//	go run ./cmd/gavel-bench [-fastchess PATH] [-release PATH] [-scale 0.1] [ROW…]
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/text"
)

// A bench is one run.
type bench struct {
	dir       string // holds the programs and all that they write
	fastchess string
	release   string
	corpus    string
	scale     float64
	outputs   int
}

type row struct {
	name    string
	measure func(*bench) error
}

var rows = []row{
	{"turn", (*bench).turn},
	{"games", (*bench).games},
	{"chess", (*bench).chess},
	{"release", (*bench).againstRelease},
	{"refereed", (*bench).refereed},
	{"calls", (*bench).calls},
	{"fresh", (*bench).fresh},
	{"sandbox", (*bench).sandboxed},
	{"jobs", (*bench).jobs},
	{"kill", (*bench).kill},
	{"start", (*bench).start},
	{"maps", (*bench).maps},
	{"bananas", (*bench).bananas},
	{"lost", (*bench).lost},
	{"league", (*bench).league},
	// This is last, since the kernel goes on writing its gigabytes for a while.
	{"long", (*bench).long},
}

// extraRows run only when they are named.
var extraRows = []row{{"index", (*bench).index}, {"soak", (*bench).soak}, {"stalls", (*bench).stalls}, {"cost", (*bench).cost}}

func main() {
	testbot.Dispatch()
	playRole(os.Args[1:])
	b := &bench{corpus: os.Getenv("GAVEL_CORPUS")}
	flag.StringVar(&b.fastchess, "fastchess", "", "a fastchess binary to compare with")
	flag.StringVar(&b.release, "release", "", "another gavel binary to compare with")
	flag.Float64Var(&b.scale, "scale", 1, "the share of the usual number of games, turns and minutes")
	flag.Parse()
	if err := b.run(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "gavel-bench-"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	const module = "github.com/gavel-judge/gavel/"
	build := exec.Command("go", "build", "-o", b.dir, module+"cmd/gavel",
		module+"cmd/gavel-bench/instant", module+"cmd/gavel-bench/minimal", module+"cmd/gavel-bench/uci", module+"cmd/gavel-bench/referee")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as in the packages
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build the programs: %w\n%s", err, out)
	}
	fmt.Printf("%s, %s/%s, %s\n", text.Count(cores(), "core"), runtime.GOOS, runtime.GOARCH, runtime.Version())
	var problems []error
	for _, r := range chosen {
		fmt.Printf("\n[%s]\n", r.name)
		if err := r.measure(b); err != nil {
			fmt.Println("  failed")
			problems = append(problems, fmt.Errorf("%s: %w", r.name, err))
		}
	}
	return errors.Join(problems...)
}

func choose(names []string) ([]row, error) {
	if len(names) == 0 {
		return rows, nil
	}
	known := slices.Concat(rows, extraRows)
	var chosen []row
	for _, name := range names {
		at := slices.IndexFunc(known, func(r row) bool { return r.name == name })
		if at < 0 {
			return nil, fmt.Errorf("there is no row %q: docs/performance.md lists them", name)
		}
		chosen = append(chosen, known[at])
	}
	return chosen, nil
}

func cores() int { return runtime.GOMAXPROCS(0) }

func (b *bench) program(name string) string { return filepath.Join(b.dir, name) }

// output returns a path that does not exist yet.
func (b *bench) output() string {
	b.outputs++
	return filepath.Join(b.dir, fmt.Sprint("out-", b.outputs))
}

// scaled returns n times the scale, as an even number.
func (b *bench) scaled(n int) int { return 2 * max(1, int(float64(n)*b.scale/2)) }
