package gamedir

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/badinput"
	"github.com/gavel-judge/gavel/internal/text"
	"github.com/gavel-judge/gavel/judge"
	"github.com/gavel-judge/gavel/judge/referee"
)

const leastFile = "name = \"g\"\nreferee = \"r.py\"\n"

func findWith(t *testing.T, content string) (referee.Referee, error) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, fileName), []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return Find(dir)
}

func TestAMistakeGetsItsKeyItsLineAndItsCure(t *testing.T) {
	for content, want := range map[string]string{
		`name = "g"`:                            `it has no referee: above the first [table], add a line such as referee = "referee.py"`,
		"\nname = \"voronoi\"":                  "line 2: name: voronoi is a built-in game: choose another name",
		"name = g":                              "line 1: ",
		leastFile + "seat = 2":                  `line 3: there is no key called "seat": the keys are`,
		leastFile + "seats = [3, 2]":            "line 3: seats: it takes the fewest and the most seats",
		leastFile + "seats = 2":                 "as in seats = [2, 4]",
		leastFile + `best = "least"`:            `line 3: best: it takes "high" or "low"`,
		leastFile + `hidden = "yes"`:            "line 3: hidden: it takes true or false",
		leastFile + "reuse_bots = true":         `line 3: reuse_bots: it applies only with dialect = "text"`,
		leastFile + "turn_ms = -1":              "line 3: turn_ms: it takes a whole number from 0",
		leastFile + "turn_ms = 0":               "line 3: turn_ms: 0 leaves bots no time",
		leastFile + `rules = "RULES.md"`:        "line 3: rules: there is no RULES.md in the game's folder",
		leastFile + `maps = "../maps"`:          "must be inside the game's folder",
		leastFile + "[bots]\n\nrandom = 3":      "line 5: bots.random: it takes text in quotes",
		leastFile + "[bots]\nhidden = true":     "line 4: bots.hidden: it is under [bots], where it does not belong: move it above",
		leastFile + "[options]\nturn_ms = 100":  "line 4: options.turn_ms: it is under [options]",
		leastFile + "[options]\nhidden = true":  "line 4: options.hidden: it is under [options]",
		leastFile + "[options]\nd = 2020-01-01": "line 4: options.d: an option is a number",
		leastFile + "[kits]\npython = \"kits\"": "line 4: kits.python: there is no kits",
	} {
		if _, err := findWith(t, content); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q\ngot  %v\nwant %s", content, err, want)
		}
	}
}

func TestAnOptionHasItsDefaultsType(t *testing.T) {
	file := leastFile + "\n[options]\nwidth = 7\nrate = 1.0\nwrap = false\nmode = \"a\"\ndice = [1, 2]\n"
	game, err := findWith(t, text.BOM+strings.ReplaceAll(file, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for set, want := range map[string]string{
		"width=7":     `{"width":7,"rate":1.0,"wrap":false,"mode":"a","dice":[1,2]}`,
		"width=8":     `{"width":8,"rate":1.0,`,
		"rate=2":      `"rate":2.0,`,
		"wrap=true":   `"wrap":true,`,
		`mode=7"`:     `"mode":"7\"",`,
		"dice=[3, 4]": `"dice":[3,4]}`,
		"width=7.5":   "width takes a whole number",
		"wrap=1":      "wrap takes true or false",
		"rate=NaN":    "rate takes a number",
		"dice=3":      "dice takes a list",
	} {
		key, value, _ := strings.Cut(set, "=")
		s, _, err := judge.Options{Referee: game, Rules: map[string]string{key: value}}.Settings(nil)
		if err != nil && !strings.Contains(err.Error(), want) || err == nil && !strings.Contains(string(s.Variants[0].Rules), want) {
			t.Errorf("%s gives %s, %v; want %s", set, s.Variants, err, want)
		}
	}
}

func FuzzDescription(f *testing.F) {
	f.Add(leastFile + "seats = [1, 4]\n[options]\nw = 7\nl = [1.5]\n[bots]\na = \"b\"\n")
	f.Fuzz(func(t *testing.T, content string) {
		d, problems := parseDescription(fileName, []byte(content))
		if len(problems) > 0 {
			return
		}
		if d.info.SHA256 = strings.Repeat("0", 64); d.info.Check() != nil {
			t.Errorf("it could not be read back from a replay: %v", d.info.Check())
		}
	})
}
