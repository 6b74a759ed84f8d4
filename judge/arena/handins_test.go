package arena

import (
	"archive/zip"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/arena/internal/api"
)

const inC = `#include <stdio.h>
#include <string.h>
static char line[1 << 20];
int main(void) {
	while (fgets(line, sizeof line, stdin)) {
		if (strstr(line, "\"type\":\"setup\"")) puts("{\"ready\":true}");
		if (strstr(line, "\"type\":\"turn\"")) puts("{\"pass\":true}");
		fflush(stdout);
	}
}
`

func coursePlayer(name, firstLine string) string {
	return firstLine + "\npublic class " + name + " extends VoronoiPlayerAlgorithm {\n public " + name + `(VoronoiGraph g) { super(g); }
	public Vertex chooseVertex(int me, int left) {
		for (Vertex v : graph.getVertices()) if (!graph.hasToken(v)) return v;
		return null;
	}
}
`
}

// kit downloads a starter kit, and returns its files' names, with a prefix, and their contents.
func (s *site) kit(language, under string) (namesAndContents []string) {
	s.t.Helper()
	data := s.send("GET", "/kits/"+language+".zip", nil).body
	archive, err := zip.NewReader(strings.NewReader(data), int64(len(data)))
	check(s.t, err)
	for _, file := range archive.File {
		content, err := fs.ReadFile(archive, file.Name)
		check(s.t, err)
		namesAndContents = append(namesAndContents, under+file.Name, string(content))
	}
	return namesAndContents
}

// Each is zipped as a student would for a course platform.
func TestAClassHandsInWhatItHas(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	for _, program := range []string{"gcc", "g++", "javac", "go", "python3"} {
		testenv.Program(t, program)
	}
	s := newSite(t)
	s.config.Plan.Contest.Kind, s.config.Jobs = "swiss", 2
	s.start()
	junk := []string{"README.txt", "notes", "__MACOSX/._mybot", ""}
	handins := map[string][]string{
		"c":       slices.Concat([]string{"my bot/player.c", inC, "my bot/report.pdf", "%PDF-1.4"}, junk),
		"renamed": {"main.py", s.kit("python", "")[1]},
		"cpp":     s.kit("cpp", ""),
		"java":    s.kit("java", ""),
		"go":      s.kit("go", "final version/"),
		"nested":  {"project.zip", zipOf(t, slices.Concat(s.kit("python", "mybot/"), junk)...)},
		"project": {"Project8/src/MyPlayer.java", coursePlayer("MyPlayer", ""), "Project8/report.pdf", "%PDF-1.4"},
		"package": {"MyPlayer.java", coursePlayer("MyPlayer", "package project8;")},
	}
	for _, name := range []string{"MyPlayer", "VoronoiGreedyPlayer", "VoronoiRandomPlayer"} {
		handins["samples"] = append(handins["samples"], name+".java", coursePlayer(name, ""))
	}
	for name, files := range handins {
		if sub := s.submit(s.add(name, ""), "handin.zip", zipOf(t, files...)); !sub.Playing {
			t.Errorf("%s does not play: %s\n%s", name, sub.Reason, sub.Log)
		}
	}
	if sub := s.submit(s.add("broken", ""), "handin.zip", zipOf(t, "bot.cpp", "int main() { return missing; }\n")); sub.Playing || !strings.Contains(sub.Log, "missing") {
		t.Errorf("a compiler's error is not shown: %+v", sub)
	}
	if sub := s.submit(s.add("report", ""), "handin.zip", zipOf(t, "report.pdf", "%PDF-1.4")); sub.Playing || !strings.Contains(sub.Reason, "only report.pdf, and it is a PDF") || strings.Contains(sub.Reason, "scratch") {
		t.Errorf("a report alone gives %+v", sub)
	}
	table := s.finish("main")
	if len(table.Rows) != len(handins) {
		t.Errorf("the finale has %q", names(table))
	}
	for _, row := range table.Rows {
		if row.Faults > 0 || row.Games == 0 {
			t.Errorf("%+v, in %+v", row, get[api.Games](s, "/games?entrant="+row.Name, "").Games)
		}
	}
}
