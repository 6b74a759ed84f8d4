package bot_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/internal/handin"
	"github.com/gavel-judge/gavel/judge/internal/launch"
	"github.com/gavel-judge/gavel/judge/internal/process"
	"github.com/gavel-judge/gavel/judge/replay"
)

type printed struct{ strings.Builder }

func (p *printed) Receive(stream process.Stream, data []byte) {
	if stream == process.Stdout {
		p.Write(data)
	}
}

// says builds a bot, starts it as the judge would, and returns what it prints.
func says(t *testing.T, b bot.Bot, limits replay.Limits) string {
	t.Helper()
	must(t, b.Build(t.Context(), limits))
	run, err := b.Invocation()
	must(t, err)
	var pool process.Pool
	defer pool.Close()
	proc, err := pool.Start(launch.Program(run).Command(limits))
	must(t, err)
	var out printed
	_, err = proc.Await(t.Context(), time.Now().Add(time.Minute), &out, func() bool { return false })
	proc.Kill(&out)
	must(t, err)
	return strings.TrimSpace(out.String())
}

// inBoth runs a test outside the sandbox and in it.
func inBoth(t *testing.T, test func(*testing.T, replay.Limits)) {
	t.Run("plain", func(t *testing.T) { test(t, replay.Limits{}) })
	t.Run("sandbox", func(t *testing.T) {
		if err := process.CheckSandbox(); err != nil {
			testenv.Lack(t, "the sandbox: %v", err)
		}
		test(t, replay.Limits{Sandbox: true})
	})
}

type files = map[string]string

const cHello = "#include <stdio.h>\nint main() { puts(\"hello\"); }\n"

func TestEveryKindOfSourceIsBuiltAndTheHandInLeftAlone(t *testing.T) {
	for name, c := range map[string]struct {
		needs []string
		files files
	}{
		"c and c++": {[]string{"g++"}, files{
			"my src/main.cpp": "\xef\xbb\xbf#include \"say.h\"\r\nint main() { say(); }", "include/say.h": `extern "C" void say();`,
			"my src/say.c": "#include <stdio.h>\nvoid say() { int new = puts(\"hello\"); }", "bot": "\xcf\xfa\xed\xfe",
		}},
		"make": {[]string{"make", "gcc"}, files{"Makefile": "player: a.o\r\n\tgcc -o player a.o\r\n", "a.c": cHello, "a.o": "stale"}},
		"go": {nil, files{
			"v2/go.mod": "module m\ngo 1.21\n", "v2/say/say.go": "package say\nconst It = \"hello\"",
			"v2/main.go": "package main\nimport \"m/say\"\nimport \"os\"\nfunc main() { os.Stdout.WriteString(say.It) }",
		}},
		"rust":  {[]string{"rustc"}, files{"my bot.rs": "mod say;\nfn main() { say::it() }", "say.rs": `pub fn it() { println!("hello") }`}},
		"cargo": {[]string{"cargo"}, files{"Cargo.toml": "[package]\nname = 'x'\nversion = '0.1.0'", "src/main.rs": `fn main() { println!("hello") }`}},
		"java": {[]string{"javac"}, files{
			"src/p/Main.java": "package p; // caf\xe9\npublic class Main { public static void main(String[] a) { System.out.println(Say.IT); } }",
			"src/p/Say.java":  `package p; class Say { static String IT = "hello"; }`, "src/p/MainTest.java": "import org.junit.Test;",
		}},
		"c#":       {[]string{"mcs"}, files{"A.cs": `class A { static void Main() { System.Console.WriteLine("hello"); } }`}},
		"run.sh":   {[]string{"bash"}, files{"run.sh": "cat word\r\n", "word": "hello"}},
		"bot.toml": {nil, files{"bot.toml": "build = 'echo hello > word'\nrun = 'cat word'"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, program := range c.needs {
				testenv.Program(t, program)
			}
			b := parse(t, ".", folderOf(t, c.files), "voronoi")
			inBoth(t, func(t *testing.T, limits replay.Limits) {
				if got := says(t, b, limits); got != "hello" {
					t.Errorf("it prints %q", got)
				}
				if sum, err := b.Hash(); err != nil || sum != b.SHA256 {
					t.Errorf("the build has changed the hand-in: %v", err)
				}
			})
		})
	}
}

func TestABuildIsDoneOnceUntilItsSourceChanges(t *testing.T) {
	count := filepath.Join(t.TempDir(), "count")
	dir := folderOf(t, files{"bot.toml": "build = 'echo >> \"" + count + "\"'\nrun = 'cat word'", "word": "one"})
	b := parse(t, ".", dir, "voronoi")
	copied, err := b.CopyTo(t.TempDir())
	must(t, err)
	got := says(t, b, replay.Limits{}) + says(t, copied, replay.Limits{})
	write(t, dir, "word", "two")
	got += says(t, parse(t, ".", dir, "voronoi"), replay.Limits{})
	if builds, _ := os.ReadFile(count); got != "oneonetwo" || len(builds) != 2 {
		t.Errorf("%d builds give %q", len(builds), got)
	}
}

func TestAFailedBuildSaysWhoseFaultItIs(t *testing.T) {
	testenv.Program(t, "gcc")
	broken := parse(t, "a.c", folderOf(t, files{"a.c": "int main() { return missing; }"}), "voronoi")
	inBoth(t, func(t *testing.T, limits replay.Limits) {
		if err := broken.Build(t.Context(), limits); handin.CauseOf(err) != handin.BuildFailed || !badinput.Is(err) || !strings.Contains(err.Error(), "a.c:1:") {
			t.Errorf("got %v", err)
		}
	})
	t.Setenv("PATH", "")
	if err := broken.Build(t.Context(), replay.Limits{}); handin.CauseOf(err) != handin.MissingTool || !strings.Contains(err.Error(), "apt install gcc") {
		t.Errorf("without a compiler: %v", err)
	}
}

func TestASourceFileIsCopiedWithWhatItNeeds(t *testing.T) {
	testenv.Program(t, "gcc")
	b := parse(t, "a.c", folderOf(t, files{"a.c": "#include \"lib/b.h\"\nint main() { say(); }", "lib/b.h": strings.Replace(cHello, "int main", "void say", 1), "c.c": cHello}), "voronoi")
	copied, err := b.CopyTo(t.TempDir())
	must(t, err)
	if again := parse(t, copied.Path, "", "voronoi"); again.SHA256 != b.SHA256 || says(t, again, replay.Limits{}) != "hello" {
		t.Errorf("the copy reads as %+v", again)
	}
}

func TestABotAtHomeSeesItsWholeFolder(t *testing.T) {
	home := folderOf(t, files{"bots/say*": script + "cat word; echo $1", "word": "hel"})
	r := bot.Resolver{Dir: t.TempDir(), Game: "voronoi", Baselines: files{"greedy": "bots/say lo"}, BaselineDir: home}
	inBoth(t, func(t *testing.T, limits replay.Limits) {
		b, err := r.Resolve(t.Context(), "greedy", limits)
		must(t, err)
		copied, err := b.CopyTo(t.TempDir())
		must(t, err)
		if got := says(t, b, limits) + says(t, copied, limits); got != "hellohello" {
			t.Errorf("it and its copy print %q", got)
		}
	})
}

func TestAStoredBotWritesBesideItselfAndKeepsItsHash(t *testing.T) {
	b := parse(t, ".", folderOf(t, files{"bot*": script + `echo hello > "$(dirname "$0")/log"; cat log`}), "voronoi")
	stored, err := b.CopyTo(t.TempDir())
	must(t, err)
	inBoth(t, func(t *testing.T, limits replay.Limits) {
		got := says(t, stored, limits)
		if sum, err := stored.Hash(); got != "hello" || err != nil || sum != b.SHA256 {
			t.Errorf("it prints %q, and has the hash %s, %v", got, sum, err)
		}
	})
}

func zipOf(t testing.TB, contents files) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range contents {
		f, err := w.Create(name)
		must(t, err)
		_, err = f.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	return out.String()
}

func tarGzOf(t testing.TB, contents files) string {
	var out bytes.Buffer
	packed := gzip.NewWriter(&out)
	w := tar.NewWriter(packed)
	for name, content := range contents {
		must(t, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content)), Mode: 0o644}))
		_, err := w.Write([]byte(content))
		must(t, err)
	}
	must(t, w.Close())
	must(t, packed.Close())
	return out.String()
}

func TestAnArchiveIsKnownByItsContent(t *testing.T) {
	inner := files{"mine/bot": script + "cat word", "mine/word": "hello", "mine/._bot": "attributes"}
	tgz := tarGzOf(t, inner)
	twice := zipOf(t, files{"final/code.dat": tgz, "final/report.pdf": "%PDF"})
	dir := folderOf(t, files{
		"a.txt": zipOf(t, inner), "b.zip": tgz, "c/upload": twice, "c/report.pdf": "%PDF",
		"thrice.zip": zipOf(t, files{"x.zip": twice}), "cut.tgz": tgz[:len(tgz)-6], "out.tgz": tarGzOf(t, files{"../bot": script}),
	})
	for _, arg := range []string{"a.txt", "b.zip", "c"} {
		if b := parse(t, arg, dir, "voronoi"); b.Name != arg[:1] || says(t, b, replay.Limits{}) != "hello" {
			t.Errorf("%s gives %+v", arg, b)
		}
	}
	for arg, why := range (files{"thrice.zip": "nested three deep", "cut.tgz": "the tar is damaged", "out.tgz": "leads outside"}) {
		wantRefused(t, arg, dir, "voronoi", why)
	}
}

func TestACourseProjectInPackagesCompiles(t *testing.T) {
	testenv.Program(t, "javac")
	dir := folderOf(t, files{
		"src/ai/Mine.java": "package ai;\nimport game.*;\nimport util.Heap;\npublic class Mine extends VoronoiPlayerAlgorithm {\n" +
			"public Mine(VoronoiGraph g) { super(g); }\npublic Vertex chooseVertex(int a, int b) { return new Heap().top; } }",
		"src/util/Heap.java": "package util;\nimport game.Vertex;\npublic class Heap { public Vertex top; }", "src/game/Vertex.java": "package game; oops",
		"src/ai/MineTests.java": "oops", "src/game/VoronoiRandomPlayer.java": "package game; class VoronoiRandomPlayer extends VoronoiPlayerAlgorithm {}",
	})
	b := parse(t, ".", dir, "voronoi")
	copied, err := b.CopyTo(t.TempDir())
	must(t, err)
	must(t, copied.Build(t.Context(), replay.Limits{}))
	if lone := parse(t, "src/ai/Mine.java", dir, "voronoi"); b.Dialect != bot.Course || lone.SHA256 != b.SHA256 {
		t.Errorf("the project is %+v, and its player %+v", b, lone)
	}
}

func TestAMistypedPathDoesNotRunItsFirstWord(t *testing.T) {
	dir := folderOf(t, files{"Engine*": script, "Engine 123/bot*": script, "nets/big": ""})
	for _, arg := range []string{"./Engine 124/bot", "./Engine 123/bto", filepath.Join(dir, "Engine 124/bot")} {
		wantRefused(t, arg, dir, "voronoi", "no file or folder '"+arg+"'")
	}
	for _, arg := range []string{"'./Engine' 124/bot", "./Engine nets/big", "./Engine --log new/file", "./Engine 124"} {
		if b := parse(t, arg, dir, "voronoi"); b.Kind != bot.Command {
			t.Errorf("%s gives %+v", arg, b)
		}
	}
}

func TestARevisionPlaysAsItWasCommitted(t *testing.T) {
	testenv.Program(t, "git")
	top := folderOf(t, files{"mine/bot*": script + "cat word", "mine/word": "old", "notes": ""})
	git := func(args ...string) string {
		out, err := exec.Command("git", append([]string{"-C", top, "-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=false"}, args...)...).Output()
		must(t, err)
		return strings.TrimSpace(string(out))
	}
	git("init")
	git("add", ".")
	git("commit", "-m", "first")
	write(t, top, "mine/word", "new")
	mine := filepath.Join(top, "mine")
	for _, c := range [][2]string{{"git:HEAD", mine}, {"git:HEAD:mine", top}, {"git:HEAD:mine", mine}, {"was=git:HEAD:bot", mine}} {
		if b := parse(t, c[0], c[1], "voronoi"); b.Commit != git("rev-parse", "HEAD") || says(t, b, replay.Limits{}) != "old" {
			t.Errorf("%s gives %+v", c, b)
		}
	}
	for arg, why := range (files{"git:": "needs a revision", "git:HEAD~5": "no commit", "git:--all": "no commit", "git:HEAD:gone": "has no mine/gone"}) {
		wantRefused(t, arg, mine, "voronoi", why)
	}
}
