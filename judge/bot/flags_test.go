package bot_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

func TestACommandWithVaryingArgumentsBecomesAFileWhereThatIsSafe(t *testing.T) {
	testenv.Program(t, "python3")
	dir := t.TempDir()
	for _, name := range []string{"run", "bot.py", "weights.txt", "project/bot"} {
		path := filepath.Join(dir, name)
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // If it fails, so does the next line.
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	for command, want := range map[string]string{
		"./run -v --x {x}":              `file ["-v" "--x" "{x}"]`,
		"mine=./run 'a b' --x={x}":      `file ["a b" "--x={x}"]`,
		"python3 -u bot.py {x}":         `file ["{x}"]`,
		"./project {x}":                 `folder ["{x}"]`,
		"search --effort {x}":           `bundled ["--effort" "{x}"]`,
		"python3 -O bot.py {x} last":    `command ["{x}" "last"]`,
		"./run --from=weights.txt {x}":  `command ["{x}"]`,
		"env X={x} ./run":               `command ["X={x}" "./run"]`,
		`/bin/sh -c 'exec true -x {x}'`: `command ["exec true -x {x}"]`,
	} {
		b, err := bot.Resolver{Dir: dir, Game: "voronoi"}.FindWithFlags(command, func(word string) bool { return strings.Contains(word, "{") })
		if got := fmt.Sprintf("%s %q", b.Kind, b.Flags); err != nil || got != want {
			t.Errorf("%s is %s, not %s: %v", command, got, want, err)
			continue
		}
		if run, err := b.Invocation(); err != nil || !slices.Equal(run.Args[len(run.Args)-len(b.Flags):], b.Flags) {
			t.Errorf("%s runs %q: %v", command, run.Args, err)
		}
	}
}
