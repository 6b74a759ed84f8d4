package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The files in testdata/golden-1 were written by release 4e03e4d, with these
// arguments. Only the times in them may differ from what gavel writes now.
func TestBuiltInGamesKeepTheirBytes(t *testing.T) {
	t.Parallel()
	const (
		voronoi = " --map grid:rows=4,cols=4 --tokens 5"
		punter  = " --game punter --map wheel.json --extensions all"
	)
	times := regexp.MustCompile(`"ms":[0-9.]+|"started":"[^"]+"`)
	for name, args := range map[string]string{
		"voronoi":        "gain random greedy" + voronoi,
		"voronoi-faults": "./unruly.sh greedy" + voronoi,
		"punter":         "sparring random greedy" + punter,
		"punter-faults":  "./unruly.sh sparring" + punter,
	} {
		t.Run(name, func(t *testing.T) {
			golden, out := "../../testdata/golden-1", t.TempDir()
			gavel(t, golden, append(strings.Fields("play --seed 7 --turn-ms 60000 --setup-ms 60000 "+args),
				"--out", filepath.Join(out, name+".jsonl"), "--transcript", filepath.Join(out, name+".txt"))...)
			read := func(dir, file string) []string {
				data, err := os.ReadFile(filepath.Join(dir, file))
				if err != nil {
					t.Fatal(err)
				}
				return strings.Split(times.ReplaceAllString(string(data), "TIME"), "\n")
			}
			for _, file := range []string{name + ".jsonl", name + ".txt"} {
				if diff := cmp.Diff(read(golden, file), read(out, file)); diff != "" {
					t.Errorf("%s differs from the release's (-release +now):\n%s", file, diff)
				}
			}
		})
	}
}
