package contestfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

var known = map[string]Type{"games": Whole, "turn-ms": Whole, "tokens": Text, "extensions": Text, "fresh": Switch}

const sample = `# The finale
maps = ["grid", "maps/città.json"]
games = 4
turn_ms = 200
tokens = 3
extensions = ["futures", "options"]
fresh = true

[[entrants]]
name = "red team"
bot = "bots/red"

[[entrants]]
bot = "greedy"
`

func read(t *testing.T, content string) (*File, error) {
	path := filepath.Join(t.TempDir(), "finale.toml")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Read(path, known)
}

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	want := &File{
		Entrants: []Entrant{{"red team", "bots/red"}, {"", "greedy"}}, Maps: []string{"grid", "maps/città.json"},
		Settings: map[string]string{"games": "4", "turn-ms": "200", "tokens": "3", "extensions": "futures,options", "fresh": "true"},
	}
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(sample)
	for name, content := range map[string]string{
		"clean": sample, "CRLF": crlf, "CR": strings.ReplaceAll(sample, "\n", "\r"), "BOM": "\xef\xbb\xbf" + crlf, "UTF-16LE": little, "UTF-16BE": big,
		"spaces": strings.ReplaceAll(sample, "\n", " \t\n\n  "), "no last newline": strings.TrimSpace(sample), "dashes": strings.ReplaceAll(sample, "_", "-"),
	} {
		got, err := read(t, content)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	for content, want := range map[string]string{
		"\ngame_count = 3\nzeal = 1":             `line 2: there is no key called "game_count": the keys are entrants, maps, set, extensions, fresh, games, tokens and turn_ms`,
		"a = 1\nzeal = 1":                        `line 2: there is no key called "zeal"`,
		`games = "4"`:                            "line 1: games takes a whole number",
		"games = 4.5":                            "games takes a whole number",
		`fresh = "yes"`:                          "true or false",
		"fresh = True":                           "lower case",
		"tokens = ten":                           "text needs quotes",
		"maps = [“grid”]":                        "curly quotes",
		"games\u00a0= 4":                         "no-break space",
		`maps = ["maps\city.json"]`:              "/ between its folders",
		"maps = [1]":                             "a list of maps",
		"g\x00a\x00":                             "UTF-16",
		"games = 1\ngames = 2":                   "already",
		"turn_ms = 1\nturn-ms = 2":               "given twice",
		"[entrants]\nred = 'x'":                  "line 1: entrants takes",
		"[[entrants]]\nname = 'x'":               "entrant 1: it has no bot",
		"[[entrants]]\nbot = 'x'\ngames = 4":     "settings go above",
		"maps = " + strings.Repeat("[", 900_000): "finale.toml",
		strings.Repeat("#\n", MaxBytes):          "limit of 1 MiB",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, not %q", content, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample))
	f.Add([]byte("entrants = ['a=b', {bot = 'c'}]\nx.y = 1979-05-27"))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, problems := parse(data, known)
		if (file == nil) == (len(problems) == 0) {
			t.Fatalf("it gives %v and %v", file, problems)
		}
	})
}
