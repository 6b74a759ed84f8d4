package course

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gavel-judge/gavel/internal/text"
)

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestOnlyWhatTheCodeNamesIsAHelper(t *testing.T) {
	const class = "class P extends VoronoiPlayerAlgorithm "
	for source, want := range map[string]string{
		class + "{ List<H> h; }":                       "H.java",
		class + "{ char c = '\"'; H h; }":              "H.java",
		class + "{ // note\r H h; }":                   "H.java",
		class + "{ Object o = H.class; }":              "H.java",
		"import static H.*; " + class + "{}":           "H.java",
		class + "{ Tucked t; }":                        "H.java",
		class + "{ String s = \"\\\" H\"; } // H":      "",
		class + "{ String s = \"\"\"\n\" H\n\"\"\"; }": "",
		class + "{ Map.H entry; /* H */ }":             "",
		class + "{ H h; static class H {} }":           "",
		"import java.util.H; " + class + "{ H h; }":    "",
		class + "{ Theirs t; Linked l; Graph mine; }":  "",
	} {
		dir := folderOf(t, map[string]string{
			"P.java": source, "H.java": "class H {} class Tucked {}", "Graph.java": "class Graph {}",
			"Rival.java": "class Rival extends VoronoiPlayerAlgorithm {} class Theirs {}", "private": "class Linked {}",
		})
		if err := os.Symlink("private", filepath.Join(dir, "Linked.java")); err != nil {
			t.Fatal(err)
		}
		p, err := Open(filepath.Join(dir, "P.java"), nil)
		if err != nil {
			t.Fatal(err)
		}
		var got string
		for _, f := range p.Files[1:] {
			got += f.Name
		}
		if got != want {
			t.Errorf("%q needs %q, not %q", source, got, want)
		}
	}
}

func TestPlayersAreRecognised(t *testing.T) {
	for source, want := range map[string]bool{
		"@SuppressWarnings({\"a\"}) public final class P extends VoronoiGraphPlayerAlgorithm {}": true,
		"abstract class B extends VoronoiPlayerAlgorithm {} class P extends B {}":                true,
		"class P extends VoronoiPlayerAlgorithm { void broken( {":                                true,
		"class P<T extends VoronoiPlayerAlgorithm> {}":                                           false,
		"abstract class P extends VoronoiPlayerAlgorithm {}":                                     false,
		"class P { class Q extends VoronoiPlayerAlgorithm {} }":                                  false,
		"class P extends Q {} class Q extends P {}":                                              false,
	} {
		if got := IsPlayer(filepath.Join(folderOf(t, map[string]string{"P.java": source}), "P.java")); got != want {
			t.Errorf("IsPlayer is %v for %q", got, source)
		}
	}
}

func TestASourceIsStagedAsJavaWantsIt(t *testing.T) {
	const source = "public class Player extends VoronoiPlayerAlgorithm {} // é\r\n"
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(source)
	for _, saved := range []string{source, "\xef\xbb\xbf" + source, wide, source[:len(source)-4] + "\xe9\r\n"} {
		p, err := Open(filepath.Join(folderOf(t, map[string]string{"team-a (1).JAVA": saved}), "team-a (1).JAVA"), nil)
		if err != nil {
			t.Fatal(err)
		}
		stage := t.TempDir()
		args, err := p.Stage(stage)
		staged, _ := os.ReadFile(filepath.Join(stage, "player", "Player.java"))
		if err != nil || string(staged) != source || !slices.Equal(args, []string{"Build.java", "Player", "Player.java"}) {
			t.Errorf("%q is staged as %q, with %v, %v", saved, staged, args, err)
		}
	}
}

func FuzzScan(f *testing.F) {
	f.Add([]byte("import a.B; public class P<T> extends Q { /* c */ String s = \"\\\"\"; }"))
	f.Add([]byte(classMagic + "\x00\x00\x00\x37\x00\x03\x01\x00\x01P\x07\x00\x01\x00\x01\x00\x02\x00\x02"))
	f.Fuzz(func(t *testing.T, data []byte) {
		class, _ := scanClass(data)
		// These names become file names and arguments.
		for _, o := range []outline{scanSource(string(text.Decode(data))), class} {
			for _, declared := range o.types {
				if o.pkg == "" && !isName(declared.name) {
					t.Fatalf("it declares %q", declared.name)
				}
			}
		}
	})
}
