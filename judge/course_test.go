package judge_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/testbot"
	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/bot"
	"github.com/gavel-judge/gavel/judge/replay"
)

// pathMap has a tie at vertex 20, and a vertex that no token reaches.
const pathMap = `{"vertices":[{"id":10,"value":1},{"id":20,"value":2},{"id":30,"value":4},{"id":40,"value":8},{"id":50,"value":16},{"id":60,"value":32}],
"edges":[{"source":10,"target":20,"distance":1.5},{"source":20,"target":30,"distance":1.5},{"source":30,"target":40},{"source":40,"target":50}]}`

func courseFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	testenv.Long(t)
	testenv.Program(t, "javac")
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/course")); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func courseClass(t *testing.T, dir, file string) bot.Bot {
	t.Helper()
	b, err := bot.Parse("course:"+file, dir, "voronoi")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func againstGreedy(t *testing.T, b bot.Bot, tokens string) *judge.Game {
	t.Helper()
	return deal(t, judge.Options{Rules: map[string]string{"tokens": tokens}}, b, testbot.Bundled(t, "voronoi", "greedy")[0])
}

func TestACourseClassSeesTheGameThroughTheFramework(t *testing.T) {
	// An empty cache makes this test compile.
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("HOME", cache)
	dir := courseFolder(t, map[string]string{"path.json": pathMap, "Graph.java": "the student's own, which does not compile"})
	other := testbot.New(t, "other", `turn0:say={"vertex":30}`, `turn2:say={"vertex":50}`)
	g := deal(t, judge.Options{Maps: []string{"path.json"}, Dir: dir, Rules: map[string]string{"tokens": "2"}}, other, courseClass(t, dir, "Scribe.java"))
	var j judge.Judge
	defer j.Close()
	for range 2 {
		r := playOn(t, &j, g)
		wantStory(t, r, 1, "setup turn turn")
		for i, c := range []struct{ got, want string }{
			{recordsOf[*replay.Setup](r)[1].Log, "{game 1}\nsizes 6 4 2 2\nedge 1.5 true 2 null\nnear 3.0 3.0 3.0\nfar Infinity true 32\n"},
			{turnsOf(r)[1].Log, "seat 1 left 1 {0=31} 0@2 0@2 0@2 0@2 0@2 null@-1"},
			{turnsOf(r)[3].Log, "seat 1 left 0 {0=30, 1=1} 1@0 0@2 0@2 0@2 0@4 null@-1"},
			{movesOf(r), `{"vertex":30}{"vertex":10}{"vertex":50}{"vertex":20}`},
		} {
			if c.got != c.want {
				t.Errorf("%d: got %q, not %q", i, c.got, c.want)
			}
		}
	}
	if classes, _ := filepath.Glob(filepath.Join(dir, "*.class")); classes != nil {
		t.Errorf("the student's folder now holds %v", classes)
	}
}

func TestACourseClassThatGoesWrongLosesOnlyTheTurn(t *testing.T) {
	t.Parallel()
	r := play(t, againstGreedy(t, courseClass(t, courseFolder(t, nil), "Unruly.java"), "6"))
	wantStory(t, r, 0, "setup turn:crash turn:illegal turn:illegal turn:crash turn:crash setup turn")
	for i, detail := range []string{
		"chooseVertex threw java.lang.IllegalStateException at Unruly.java:14;", "returned null", "a Vertex that is not in the graph",
		"java.lang.StackOverflowError", "exited with status 4",
	} {
		turn := turnsOf(r)[2*i]
		wantIn(t, "the detail", turn.Detail, detail)
		wantIn(t, "the log", turn.Log, fmt.Sprintf("call %d\n", i+1))
	}
	if first := turnsOf(r)[0]; strings.Contains(first.Detail, "private words") || !strings.Contains(first.Log, "private words") {
		t.Errorf("the exception's message belongs in the log alone: %+v", first)
	}
}

func TestACourseClassThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	const head = "public class P extends VoronoiPlayerAlgorithm {\npublic Vertex chooseVertex(int a, int b) { return null; }\n"
	for source, why := range map[string]string{
		head + "P(VoronoiGraph g) { super(g); oops(); } }": "P.java:3: error: cannot find symbol",
		head + "P() { super(null); } }":                    "P needs a constructor that takes a VoronoiGraph",
	} {
		b := courseClass(t, courseFolder(t, map[string]string{"P.java": source}), "P.java")
		err := judge.Prepare(t.Context(), &b, replay.Limits{})
		if !badinput.Is(err) || !strings.Contains(err.Error(), why) {
			t.Errorf("got %v, not %q", err, why)
		}
		r := play(t, againstGreedy(t, b, "2"))
		wantStory(t, r, 0, "setup:crash setup:crash turn:crash turn:retired")
		wantIn(t, "the log", recordsOf[*replay.Setup](r)[0].Log, why)
	}
	b := courseClass(t, courseFolder(t, map[string]string{"P.java": head + "P(VoronoiGraph g) { super(g); g.getVertex(-1); } }"}), "P.java")
	wantIn(t, "the detail", recordsOf[*replay.Setup](play(t, againstGreedy(t, b, "2")))[0].Detail, "the constructor threw java.lang.IndexOutOfBoundsException at P.java:3")
}

func TestAClassFileFromAnotherFrameworkPlays(t *testing.T) {
	t.Parallel()
	dir := courseFolder(t, map[string]string{"Own.java": `
		class Vertex {}
		class VoronoiGraph { Iterable<Vertex> getVertices() { return null; } boolean hasToken(Vertex v) { return true; } }
		abstract class VoronoiPlayerAlgorithm { VoronoiGraph graph; VoronoiPlayerAlgorithm(VoronoiGraph g) {} }
		class Compiled extends VoronoiPlayerAlgorithm {
			static class Inner { final LinkedList free = new LinkedList(); final long wide = 1L << 40; }
			Compiled(VoronoiGraph g) { super(g); }
			public Vertex chooseVertex(int a, int b) {
				Inner inner = new Inner();
				for (Vertex v : graph.getVertices()) if (!graph.hasToken(v)) inner.free.offer(v);
				return inner.free.first;
			}
		}`})
	classes := t.TempDir()
	javac := exec.Command("javac", "-d", classes, "Own.java", "LinkedList.java")
	javac.Dir = dir
	if out, err := javac.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	b := courseClass(t, classes, "Compiled.class")
	copied, err := b.CopyTo(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	wantStory(t, play(t, againstGreedy(t, copied, "2")), 0, "setup turn turn")
}

func TestACourseClassCompilesAndPlaysInTheSandbox(t *testing.T) {
	if err := judge.CheckSandbox(); err != nil {
		testenv.Lack(t, "this test needs the sandbox: %v", err)
	}
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := courseFolder(t, map[string]string{"path.json": pathMap})
	source := fmt.Sprintf(`public class Nosy extends Scribe {
		public Nosy(VoronoiGraph g) { super(g); System.out.println("sees " + new java.io.File(%q).exists()); }
	}`, filepath.Join(dir, "path.json"))
	if err := os.WriteFile(filepath.Join(dir, "Nosy.java"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	o := judge.Options{Maps: []string{"path.json"}, Dir: dir, Rules: map[string]string{"tokens": "2"}}
	g := deal(t, o, courseClass(t, dir, "Nosy.java"), testbot.Bundled(t, "voronoi", "greedy")[0])
	for _, confined := range []bool{true, false} {
		g.Limits.Sandbox = confined
		r := play(t, g)
		wantStory(t, r, 0, "setup turn turn")
		wantIn(t, "the log", recordsOf[*replay.Setup](r)[0].Log, fmt.Sprint("sees ", !confined))
	}
}
