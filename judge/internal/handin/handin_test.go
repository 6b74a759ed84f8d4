package handin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gavel-judge/gavel/internal/testenv"
)

// folderOf writes names and contents, in turn, to a new folder.
func folderOf(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(dir, files[i])
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(files[i+1]), 0o644) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
	return dir
}

const (
	cMain   = "#include \"board.h\"\nint main() { getchar(); }"
	goMain  = "package main\nfunc main() { read(os.Stdin) }"
	pyMain  = "import sys, board\nfor line in sys.stdin: pass"
	pyChart = "import matplotlib"
	macOS   = "\xcf\xfa\xed\xfe\x0c"
)

func player(name string) string { return "public class " + name + " extends VoronoiPlayerAlgorithm {}" }

func TestTheOneProgramIsFound(t *testing.T) {
	testenv.Program(t, "python3")
	for want, files := range map[string][]string{
		" final/code/play.py":                   {"final/code/play.py", pyMain, "final/code/board.py", "", "final/charts.py", pyChart, "test_play.py", pyMain},
		"C src/main.c src/main.c src/board.c":   {"src/main.c", cMain, "include/board.h", "", "src/board.c", "// int main() {}", "bot", macOS, "charts.py", pyChart},
		"C main.c main.c":                       {"main.c", "#include \"all.c\"\nint main() {}", "all.c", "", "build/CMakeFiles/id.c", cMain, "__MACOSX/._main.c", ""},
		"Go cmd/a/main.go":                      {"go.mod", "", "cmd/a/main.go", goMain, "cmd/a/b.go", "package main", "gen/gen.go", "package main\nfunc main() {}"},
		"Java ann_1_Main.java .gavel/Main.java": {"ann_1_Main.java", "public class Main { public static void main(String[] a) {} }", "MainTest.java", "oops"},
		"C# app/Program.cs app/Program.cs":      {"app/Program.cs", "Console.ReadLine();", "app/obj/Info.cs", ""},
		"commands w/Makefile":                   {"w/Makefile", "", "w/a.c", cMain, "w/b.c", cMain, "report/Makefile", ""},
		"Cargo Cargo.toml":                      {"Cargo.toml", "", "src/main.rs", "fn main() {}"},
		" run.sh":                               {"run.sh", "#!/bin/sh\r\npython3 a.py\r\n", "a.py", pyMain, "b.py", pyMain},
		" b.py":                                 {"bot.toml", "\xef\xbb\xbfrun = 'b.py'\r\n", "bot.py", pyMain, "b.py", pyMain},
		" bot.py":                               {"bot.toml", "depth = 3", "bot.py", pyMain, "b.py", pyMain},
		"archive code":                          {"code", "PK\x03\x04", "report.docx", "PK\x03\x04"},
		"course P8/src/Mine.java":               {"P8/src/Mine.java", player("Mine"), "P8/src/copy/Mine.java", player("Mine"), "VoronoiGreedyPlayer.java", player("VoronoiGreedyPlayer")},
		"course extension/B.java":               {"bot.toml", `run = "extension/B.java"`, "src/A.java", player("A"), "extension/B.java", player("B")},
	} {
		r, err := ReadFolder(folderOf(t, files...), nil, false)
		if err != nil {
			t.Errorf("%q: %v", want, err)
		} else if got := strings.Join(append([]string{string(r.Method), r.Main}, r.Sources...), " "); got != want {
			t.Errorf("got %q, not %q", got, want)
		}
	}
}

func TestAHandInWithoutOneProgramIsToldWhy(t *testing.T) {
	testenv.Program(t, "python3")
	guarded := pyMain + "\nif __name__ == '__main__': pass"
	for _, c := range []struct {
		cause Cause
		why   string
		files []string
	}{
		{NoProgram, "only report.pdf", []string{"report.pdf", "%PDF"}},
		{NoProgram, "how to build .hs", []string{"Main.hs", "main = pure ()"}},
		{NoProgram, "cannot open code.rar", []string{"code.rar", "Rar!"}},
		{NoProgram, "no file gone.py", []string{"bot.toml", `run = "python3 gone.py"`}},
		{NoProgram, "no file ../other/bot", []string{"bot.toml", `run = "../other/bot"`}},
		{MissingTool, "needs no-such-runtime", []string{"bot.toml", `run = "no-such-runtime x"`}},
		{Ambiguous, `a.py and b.c: give the one that plays`, []string{"a.py", pyMain, "b.c", cMain}},
		{Ambiguous, "play.py and tune.py", []string{"play.py", guarded, "tune.py", "import play"}},
		{Ambiguous, "2 players, a/A.java and b/B.java", []string{"a/A.java", player("A"), "b/B.java", player("B")}},
		{"", `line 2: there is no key "biuld"`, []string{"bot.toml", "run = 'x'\nbiuld = 'make'"}},
		{"", "the folder itself", []string{"a/bot.toml", `run = ".."`}},
		{"", "the folder itself", []string{"bot.toml", `run = "."`}},
		{"", "a macOS program", []string{"bot", macOS}},
	} {
		if _, err := ReadFolder(folderOf(t, c.files...), nil, false); err == nil || CauseOf(err) != c.cause || !strings.Contains(err.Error(), c.why) {
			t.Errorf("got %v (%s), not %q (%s)", err, CauseOf(err), c.why, c.cause)
		}
	}
}

func TestALoneFileTakesOnlyWhatItNeeds(t *testing.T) {
	dir := folderOf(t, "a.c", cMain+"\n#include \"secret.h\"", "board.h", "", "board.c", "", "other.c", "int main() {}", "notes.txt", "")
	if err := os.Symlink(filepath.Join(folderOf(t, "x.h", ""), "x.h"), filepath.Join(dir, "secret.h")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"a.c", "board.c"} {
		if r, err := ReadFile(filepath.Join(dir, name)); err != nil || strings.Join(r.Only, " ") != "a.c board.c board.h" {
			t.Errorf("%s gives %+v, %v", name, r, err)
		}
	}
}

func TestTheCodeHashIgnoresWrappingAndJunk(t *testing.T) {
	hash := func(files ...string) string {
		r, err := ReadFolder(folderOf(t, files...), nil, false)
		if err != nil {
			t.Fatal(err)
		}
		sum, err := r.CodeHash()
		if err != nil {
			t.Fatal(err)
		}
		return sum
	}
	plain := hash("main.c", cMain, "board.h", "int x;")
	if hash("main.c", cMain, "board.h", "int y;") == plain {
		t.Error("other code has the same hash")
	}
	testenv.Property(t, func(r *rapid.T) {
		in := rapid.StringMatching(`(v[0-9] x/){0,3}`).Draw(r, "folders")
		junk := rapid.SampledFrom([]string{"report.pdf", ".idea/x.py", "__MACOSX/._main.c", "build/old.c", "main.o"}).Draw(r, "junk")
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "ending")
		if hash(in+"mine.c", strings.ReplaceAll(cMain, "\n", ending), in+"board.h", "int x;"+ending, in+junk, "junk") != plain {
			r.Fatal("the hash differs")
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{cMain, goMain, pyMain, player("A"), "class A { void main( /* \" ", "run = 'a.c -x'\nbuild = ''", "mod a;", "run = \"''\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		for _, name := range []string{"a.c", "a.go", "a.rs", "A.java", "a.cs", "a.py", "a.js", "bot.toml", "run.sh"} {
			if r, err := ReadFolder(folderOf(t, name, content), nil, false); err == nil && !filepath.IsLocal(r.Main) {
				t.Errorf("%s gives %+v", name, r)
			}
		}
	})
}
