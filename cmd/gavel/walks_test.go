package main

import (
	"archive/zip"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
)

var walkWith = flag.String("walk-with", "gavel", "the gavel that TestWalks runs, such as one from a package")

// TestWalks follows pages of the manual from top to bottom, each in an empty
// folder, as a reader would. reader.follow says what a page's blocks mean.
func TestWalks(t *testing.T) {
	for _, page := range []struct {
		name, path   string
		python, long bool
		given        func(t *testing.T, dir string) // what the page expects from elsewhere
	}{
		{name: "README", path: "README.md"},
		{name: "first-bot", path: "docs/first-bot.md", python: true},
		{name: "teaching", path: "docs/teaching.md", python: true, given: downloadFromMoodle},
		{name: "games", path: "docs/games.md", python: true},
		{name: "workbench", path: "docs/workbench.md", python: true, long: true},
		{name: "debugging", path: "docs/debugging.md"},
	} {
		t.Run(page.name, func(t *testing.T) {
			t.Parallel()
			if page.long {
				testenv.Long(t)
			}
			if page.python {
				testenv.Program(t, "python3", "py", "python")
			}
			r := &reader{page: page.path, gavel: *walkWith, dir: t.TempDir()}
			if page.given != nil {
				page.given(t, r.dir)
			}
			r.read(t, codeBlocks([]byte(readFile(t, "../..", page.path))))
			if r.linesSeen == 0 {
				t.Error("the page shows no output to check")
			}
		})
	}
}

// downloadFromMoodle writes class.zip, in which one student has handed in the starter bot.
func downloadFromMoodle(t *testing.T, dir string) {
	t.Helper()
	file, err := os.Create(filepath.Join(dir, "class.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	archive := zip.NewWriter(file)
	handIn, err := archive.Create("Student One_1001_assignsubmission_file/bot.py")
	if err == nil {
		_, err = handIn.Write([]byte(readFile(t, "../../examples/kits/python/voronoi/bot.py")))
	}
	if err == nil {
		err = archive.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestShownLinesAreComparedStrictly(t *testing.T) {
	const printed = "Rank  Bot\r\n   1  mybot  3.7 ms\nSee gavel-out\\check-20300101-120000.jsonl\nmybot wins.\n"
	for shown, found := range map[string]bool{
		"Rank Bot\n1 mybot 12 ms\n":                   true,
		"Rank Bot\n…\nmybot wins.\n":                  true,
		"1 … ms\n":                                    true,
		"See gavel-out/check-20260301-093000.jsonl\n": true,
		"2 mybot 3.7 ms\n":                            false,
		"mybot wins\n":                                false,
		"mybot wins.\nRank Bot\n":                     false,
		"mybot wins.\nmybot wins.\n":                  false,
	} {
		if missing := firstMissing(shown, printed); (missing == "") != found {
			t.Errorf("of %q, the line that is missing is %q", shown, missing)
		}
	}
}

func TestOnlyCommandsThatEveryShellReadsAlikeAreTaken(t *testing.T) {
	for command, portable := range map[string]bool{
		`gavel tune "bot.py {power}" --param power=1.0..6,start=2`: true,
		`gavel match . git:HEAD~1 --sprt -50,0 > out.txt`:          true,
		`gavel tune 'bot.py {power}'`:                              false,
		`gavel check . # a comment`:                                false,
		`gavel check . && gavel play . gain`:                       false,
		`gavel grade class --against greedy=60%`:                   false,
		`git commit -m "$USER"`:                                    false,
		`gavel replay games/*.jsonl`:                               false,
	} {
		if portableCommand.MatchString(command) != portable {
			t.Errorf("%s: portable should be %t", command, portable)
		}
	}
}
