package bot_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
)

const script = "#!/bin/sh\n"

// folderOf writes files to a new folder. A name that ends in * gets the run bit.
func folderOf(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		write(t, dir, name, content)
	}
	return dir
}

func write(t testing.TB, dir, name, content string) {
	t.Helper()
	name, runs := strings.CutSuffix(name, "*")
	path, mode := filepath.Join(dir, name), map[bool]os.FileMode{true: 0o755, false: 0o644}[runs]
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(content), mode))
	must(t, os.Chmod(path, mode))
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t testing.TB, arg, dir, game string) bot.Bot {
	t.Helper()
	b, err := bot.Parse(arg, dir, game)
	must(t, err)
	return b
}

func wantRefused(t *testing.T, arg, dir, game, why string) {
	t.Helper()
	if _, err := bot.Parse(arg, dir, game); err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("%q: got %v, not %q", arg, err, why)
	}
}

func TestSpecs(t *testing.T) {
	dir := folderOf(t, map[string]string{
		"ada*": script, "my bot.sh*": script, "a=b*": script, "v1.2*": script, "random*": script, "icfp:x*": script,
		"team/bot*": script, "team/punter*": script, "plain.txt": "x",
	})
	for _, c := range []struct {
		arg, name string
		kind      bot.Kind
		dialect   string
		// run is the last words of the command line, and in where it runs.
		run, in string
	}{
		{"greedy", "greedy", bot.Bundled, "", "gavel bot greedy", "/"},
		{"red=greedy", "red", bot.Bundled, "", "gavel bot greedy", "/"},
		{"random", "random", bot.Bundled, "", "gavel bot random", "/"},
		{"./random", "random", bot.File, "", "/random", dir},
		{"ada", "ada", bot.File, "", "/ada", dir},
		{"my bot.sh", "my bot", bot.File, "", "/my bot.sh", dir},
		{"team red=my bot.sh", "team red", bot.File, "", "/my bot.sh", dir},
		{"sh team=./ada", "sh team", bot.File, "", "/ada", dir},
		{"sh team two=ada", "sh", bot.Command, "", "/sh team two=ada", dir},
		{"a=b", "a=b", bot.File, "", "/a=b", dir},
		{"v1.2", "v1.2", bot.File, "", "/v1.2", dir},
		{"team/", "team", bot.Folder, "", "/team/bot", dir + "/team"},
		{"team/bot", "bot", bot.File, "", "/team/bot", dir + "/team"},
		{"team/bot --depth=3 'a b' $HOME", "bot", bot.Command, "", "/team/bot --depth=3 a b $HOME", dir},
		{"sh plain.txt x=1", "plain", bot.Command, "", "/sh plain.txt x=1", dir},
		{"icfp:team", "team", bot.Folder, bot.ICFP, "/team/punter", dir + "/team"},
		{"old=icfp:./ada --fast", "old", bot.Command, bot.ICFP, "/ada --fast", dir},
		{"icfp:random", "random", bot.File, bot.ICFP, "/random", dir},
		{"icfp:a=b", "a=b", bot.File, bot.ICFP, "/a=b", dir},
		{"icfp:x", "icfp:x", bot.File, "", "/icfp:x", dir},
	} {
		b := parse(t, c.arg, dir, "punter")
		run, err := b.Invocation()
		must(t, err)
		if b.Name != c.name || b.Kind != c.kind || b.Dialect != c.dialect || len(b.SHA256) != 64 ||
			!strings.HasSuffix(strings.Join(run.Args, " "), c.run) || run.Dir != c.in {
			t.Errorf("%q: got %+v, run as %+v", c.arg, b, run)
		}
		if (b.Notice != "") != (c.arg == "random" || c.name == "sh") {
			t.Errorf("%q has the notice %q", c.arg, b.Notice)
		}
	}
}

func TestBadSpecsAreExplained(t *testing.T) {
	dir := folderOf(t, map[string]string{"ada*": script, "notes/readme": "x", "gain*": script})
	for arg, why := range map[string]string{
		" ":                              "give a bundled bot's name",
		"icfp:":                          "needs a path",
		"greddy":                         "the bundled bots for punter are",
		"./missing":                      "no such file or folder",
		"sh missing.py":                  "there is no file missing.py",
		"./ada | cat":                    "without a shell",
		"./ada 'open":                    "unmatched quote",
		"notes":                          "no file called bot, bot.py, bot.js, bot.jar or punter",
		"gain":                           "for the file called gain, write ./gain",
		"greedy --fast":                  "flag",
		"=ada":                           "the name is empty",
		"a\x1b[2J=ada":                   "control character",
		strings.Repeat("n", 65) + "=ada": "limit of 64",
		"course:ada":                     "plays only voronoi",
	} {
		wantRefused(t, arg, dir, "punter", why)
	}
	wantRefused(t, "icfp:ada", dir, "voronoi", "add --game punter")
	wantRefused(t, "icfp:./ada -v", dir, "voronoi", "add --game punter")
	if _, err := bot.Open(filepath.Join(dir, "ada"), "morse", "voronoi"); err == nil {
		t.Error("an unknown dialect is accepted")
	}
}

func elfFor(machine elf.Machine) string {
	var out bytes.Buffer
	header := elf.Header64{Type: uint16(elf.ET_EXEC), Machine: uint16(machine), Version: 1, Ehsize: 64}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	_ = binary.Write(&out, binary.LittleEndian, header)
	return out.String()
}

func TestAProgramThatCannotStartIsToldWhy(t *testing.T) {
	testenv.Linux(t)
	for _, c := range []struct{ name, content, why string }{
		{"windows.exe*", "MZ\x90\x00", "a Windows program"},
		{"mac*", "\xcf\xfa\xed\xfe\x0c", "a macOS program"},
		{"other*", elfFor(elf.EM_S390), "another processor (s390)"},
		{"cut*", elf.ELFMAG + "\x02", "damaged or cut off"},
		{"crlf*", "#!/bin/sh\r\necho\r\n", "Windows line endings"},
		{"bom*", "\xef\xbb\xbf#!/bin/sh\n", "byte-order mark"},
		{"bare*", "echo hello\n", "without a #! line"},
		{"lost*", "#!/no/such/python\n", "names /no/such/python"},
		{"env*", "#!/usr/bin/env no-such-program\n", "not installed"},
		{"unmarked", script, "chmod +x unmarked"},
		{"empty*", "", "is empty"},
		{"bot.zip", "PK\x03\x04", "the zip is damaged"},
		{"bot.hs", "main = pure ()", "bot.toml"},
		{"Main.java", "class Main {}", "no main function"},
	} {
		wantRefused(t, strings.TrimSuffix(c.name, "*"), folderOf(t, map[string]string{c.name: c.content}), "voronoi", c.why)
	}
	wantRefused(t, "team", folderOf(t, map[string]string{"team/bot": script}), "voronoi", "its bot: it is not executable")
	t.Setenv("PATH", "")
	wantRefused(t, "bot.js", folderOf(t, map[string]string{"bot.js": "x"}), "voronoi", "needs node")
}

func TestPythonNeedsNoFlush(t *testing.T) {
	testenv.Program(t, "python3")
	// os._exit drops what is still in a buffer.
	b := parse(t, "bot.py", folderOf(t, map[string]string{"bot.py": "import os\r\nprint('said')\r\nos._exit(0)\r\n"}), "voronoi")
	run, err := b.Invocation()
	must(t, err)
	env := slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "PYTHONUNBUFFERED=") })
	if out, err := (&exec.Cmd{Path: run.Path, Args: run.Args, Env: env}).Output(); string(out) != "said\n" {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestNamesBecomeUnique(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		long := strings.Repeat("n", bot.MaxName)
		wanted := rapid.SliceOf(rapid.SampledFrom([]string{"a", "a-2", "a-3", "b", long})).Draw(t, "names")
		bots := make([]bot.Bot, len(wanted))
		for i, name := range wanted {
			bots[i].Name = name
		}
		bot.MakeNamesUnique(bots)
		seen := map[string]bool{}
		for i, b := range bots {
			if first := slices.Index(wanted, wanted[i]) == i; seen[b.Name] || first != (b.Name == wanted[i]) || bot.CheckName(b.Name) != nil {
				t.Fatalf("bot %d is called %q", i, b.Name)
			}
			seen[b.Name] = true
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"greedy", "a=ada", "icfp:team", "course:P.java", "./ada 'x y' \\", "ada $(x) `y`", "=", "a=b=c", " ada", "''"} {
		f.Add(seed)
	}
	dir := folderOf(f, map[string]string{"ada*": script, "team/bot*": script, "P.java": "class P extends VoronoiPlayerAlgorithm {}"})
	f.Fuzz(func(t *testing.T, arg string) {
		// It must stay in its own folder: any other might take hours to hash.
		if strings.Contains(arg, "..") || strings.Contains(strings.ReplaceAll(arg, "./a", ""), "/") {
			return
		}
		for _, game := range []string{"voronoi", "punter"} {
			b, err := bot.Parse(arg, dir, game)
			if err != nil {
				continue
			}
			if sum, err := b.Hash(); err != nil || sum != b.SHA256 || bot.CheckName(b.Name) != nil || b.CheckGame(game) != nil {
				t.Fatalf("%q gives %+v, with the hash %s, %v", arg, b, sum, err)
			}
		}
	})
}

func TestAFileOrProgramWinsOverAnExtraBot(t *testing.T) {
	empty, dir := t.TempDir(), folderOf(t, map[string]string{"deep*": script})
	for _, arg := range []string{"deep", "deep --width 2"} {
		if parse(t, arg, empty, "punter").Kind != bot.Bundled || parse(t, arg, dir, "punter").Kind == bot.Bundled {
			t.Errorf("%q should be the bundled bot only where no file has its name", arg)
		}
	}
	t.Setenv("PATH", dir)
	if parse(t, "deep", empty, "voronoi").Kind == bot.Bundled {
		t.Error("the bundled bot hides a program")
	}
}
