package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gavel-judge/gavel/internal/testenv"
	"github.com/gavel-judge/gavel/judge/check"
)

// patient are limits that a busy machine keeps.
var patient = []string{"--turn-ms", "20000", "--setup-ms", "60000"}

// copyExample writes an example game to "game" in a new folder, far from the checkout.
func copyExample(t *testing.T, name string) (dir string) {
	dir = t.TempDir()
	gavel(t, dir, "init", "--example", name, "game")
	return dir
}

// passesCheck expects the game in dir to pass every trial that is named, with no warning.
func passesCheck(t *testing.T, dir string, flags []string, trials ...string) {
	t.Helper()
	var report check.GameReport
	if err := json.Unmarshal([]byte(gavel(t, dir, slices.Concat([]string{"check", "game", "--json"}, patient, flags)...)), &report); err != nil {
		t.Fatal(err)
	}
	for _, name := range append(trials, "baselines", "same seed", "faults", "junk") {
		if !slices.ContainsFunc(report.Trials, func(trial check.Trial) bool { return trial.Name == name && trial.Games > 0 }) {
			t.Errorf("there was no trial of %s", name)
		}
	}
	if !report.OK || len(report.Warnings) > 0 {
		t.Errorf("%s", &report)
	}
}

// isStronger expects a to take three quarters of the points from b, in games that pass an audit.
func isStronger(t *testing.T, dir, a, b string) {
	t.Helper()
	out := gavel(t, dir, slices.Concat([]string{"match", a, b, "--game", "game", "--games", "12", "--out", "match", "--json"}, patient)...)
	var result struct{ Wins, Losses int }
	if err := json.Unmarshal([]byte(out), &result); err != nil || result.Wins-result.Losses < 6 {
		t.Errorf("%s is not clearly stronger than %s: %+v, %v", a, b, result, err)
	}
	gavel(t, dir, "standings", "match", "--verify", "--game", "game")
}

func TestExampleGames(t *testing.T) {
	for _, example := range []struct{ name, needs, kit, better, short string }{
		{"connect4", "python3", "python", "lookahead", "height=5"},
		{"liarsdice", "python3", "python", "odds", "dice=1"},
		{"goldrush", "go", "go", "prospector", "steps=20"},
	} {
		t.Run(example.name, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, example.needs)
			dir := copyExample(t, example.name)
			passesCheck(t, dir, []string{"--set", example.short}, "kits")
			isStronger(t, dir, example.better, "random")
			gavel(t, dir, "init", example.kit, "mine", "--game", "game")
			t.Run("sandbox", func(t *testing.T) {
				testenv.Program(t, "bwrap")
				gavel(t, dir, append([]string{"check", "mine", "--game", "game", "--sandbox"}, patient...)...)
			})
		})
	}
}

func TestStarterGames(t *testing.T) {
	for language, needs := range map[string]string{"python": "python3", "go": "go"} {
		t.Run(language, func(t *testing.T) {
			t.Parallel()
			testenv.Program(t, needs)
			dir := t.TempDir()
			gavel(t, dir, "init", "--referee", language, "game")
			passesCheck(t, dir, nil, "kits")
			isStronger(t, dir, "greedy", "random")
			t.Run("sandbox", func(t *testing.T) {
				testenv.Program(t, "bwrap")
				gavel(t, dir, append([]string{"play", "greedy", "random", "--game", "game", "--sandbox"}, patient...)...)
			})
		})
	}
}

// goIn runs the go command in a game's folder, with only the modules that this machine has.
func goIn(dir string, args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Env = filepath.Join(dir, "game"), append(os.Environ(), "GOPROXY=off", "GOFLAGS=")
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func TestChess(t *testing.T) {
	testenv.Long(t)
	t.Parallel()
	dir := copyExample(t, "chess")
	if out, err := goIn(dir, "mod", "vendor"); err != nil {
		testenv.Lack(t, `this test needs "go mod download" to have been run in a folder from "gavel init --example chess": %s`, out)
	}
	if out, err := goIn(dir, "test", "./..."); err != nil {
		t.Fatal(out)
	}
	writeFile(t, dir+"/two.fen", "6k1/5ppp/8/8/8/8/r4PPP/1R4K1 w - - 0 30\r\n\r\n1r4k1/R4ppp/8/8/8/8/5PPP/6K1 b - - 0 30\r\n")
	passesCheck(t, dir, []string{"--map", "two.fen"}, "cases")
	isStronger(t, dir, "greedy", "random")

	t.Run("stockfish", func(t *testing.T) {
		engine := testenv.Program(t, "stockfish", "/usr/games/stockfish")
		testenv.Program(t, "bwrap")
		writeFile(t, dir+"/mate.epd", `4r1k1/4qppp/8/8/8/8/5PPP/R5K1 b - - fmvn 30; id "mate in two";`)
		gavel(t, dir, append([]string{"play", `a"b=` + engine, "c=" + engine, "--game", "game", "--map", "mate.epd", "--set", "depth=5", "--sandbox", "--out", "mate.jsonl.gz"}, patient...)...)
		pgn, _ := goIn(dir, "run", "./pgn", "../mate.jsonl.gz")
		for _, want := range []string{`[White "a\"b"]`, `[Result "0-1"]`, "\n\n30... Qe1+ 31. Rxe1 Rxe1# {White is checkmated} 0-1\n"} {
			if !strings.Contains(pgn, want) {
				t.Errorf("the PGN lacks %q:\n%s", want, pgn)
			}
		}
	})
}
